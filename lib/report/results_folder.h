// The files that a sweep leaves behind.
#pragma once

#include "lib/study/checkpoint/result_writer.h"

namespace steel_sweep {

// A MakeResultWriter. It refuses at once if a file that is not ours is in the way.
std::unique_ptr<ResultWriter> make_result_files(OutputFolder& folder, const Plan& outline,
                                                bool records);

}  // namespace steel_sweep
