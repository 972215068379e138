// What `merge` makes sure of.
#pragma once

#include "lib/study/checkpoint/journal.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// What the folders' journals agree that they are shards of. Throws InputError if one is missing,
// repeated, unfinished or of another sweep.
JournalHeading check_shards(const std::vector<std::filesystem::path>& folders);

// That sweep, read again. Throws InputError if its files are gone or have changed.
Sweep reread_sweep(const JournalHeading& heading, Importer importer);

}  // namespace steel_sweep
