// The checks that `merge` makes before it combines shards.
#pragma once

#include "lib/study/checkpoint/journal.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// Returns the heading of the sweep that all the folders are shards of. Throws InputError if a shard
// is missing, repeated, unfinished or of another sweep.
JournalHeading check_shards(const std::vector<std::filesystem::path>& folders);

// Reads the heading's sweep again. Throws InputError if its files are gone or have changed.
Sweep reread_sweep(const JournalHeading& heading, Importer importer);

}  // namespace steel_sweep
