// The files that a sweep leaves behind.
#pragma once

#include "lib/study/checkpoint/result_writer.h"

namespace steel_sweep {

// A MakeResultWriter. It throws at once if it would overwrite a file that we did not write.
std::unique_ptr<ResultWriter> make_result_files(OutputFolder& folder, const Plan& outline,
                                                bool records, bool traces = false);

}  // namespace steel_sweep
