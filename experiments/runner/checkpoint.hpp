// The one checkpoint file of every long command.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiments/io/json.hpp"

namespace minolab {

/// An option, and the part of a configuration that it sets: a piece of a JSON pointer, such as /rules/name/.
struct Cause {
    std::string part;
    std::string flag;
};

/// The whole file, with its `identity` and `state`. It takes no lock, and needs none: a save replaces the file at once.
/// Throws InputError, which ends with the remedy, if it is damaged or newer than this program.
Json read_checkpoint(const std::string& path, std::string_view remedy);
/// Writes every bot and rule set in it again, so that those of an earlier version gain the keys added since.
void bring_up_to_date(Json& identity);

/// By its first bytes, or by its lock if its run has not saved yet.
bool is_checkpoint(const std::string& path);
/// Whether a run holds it now. It need not have saved yet.
bool is_checkpoint_in_use(const std::string& path);

/// Holds the file against other processes for as long as it lives.
class Checkpoint {
public:
    /// `identity` is everything that must stay the same for a run to go on: the command and its configuration, but not
    /// its budget. Throws InputError if the file is in use or cannot be written.
    Checkpoint(std::string path, const Json& identity, std::vector<Cause> causes = {});
    ~Checkpoint();
    Checkpoint(const Checkpoint&) = delete;
    Checkpoint& operator=(const Checkpoint&) = delete;

    const std::string& path() const { return path_; }

    /// The saved state, or null if there is no file yet. Throws InputError, and leaves the file alone, if it is
    /// damaged, newer than this program or of another configuration. The first of the causes that differs is blamed.
    Json load() const;

    /// Throws std::system_error, and keeps the previous file, if it cannot be written.
    void save(const Json& state) const;

private:
    std::string path_;
    std::string identity_;  ///< As JSON.
    std::vector<Cause> causes_;
    std::string lock_path_;
    int lock_ = -1;
};

/// Where two JSON values first differ and how, such as "bot.search.depth is 2, not 3". Empty if they are equal.
/// A difference in one of `causes` goes before the others.
std::string first_difference(const Json& found, const Json& wanted, std::span<const Cause> causes = {});

}  // namespace minolab
