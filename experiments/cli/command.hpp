// A command turns its arguments into a configuration, the configuration into a result, and the result into text.
// Only the configuration reaches the work, which is why `rerun` can repeat any result.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiments/io/json.hpp"
#include "kernels/isa.hpp"

namespace minolab {

class Session;

struct Flag {
    std::string name;        ///< With _ where the command line has -.
    std::string value_name;  ///< Empty for a switch. In [brackets] it may be left out, and is then the fallback.
    std::string help;
    /// A flag that has this becomes a key of the configuration, null if it is neither given nor has a fallback.
    Json (*parse)(std::string_view text) = nullptr;
    std::string fallback{};
};

/// What was given for each flag, in order. Operands are under the name "operands".
class Arguments {
public:
    std::vector<std::string>& operator[](const std::string& name) { return values_[name]; }

    const std::vector<std::string>& all(std::string_view name) const;
    bool has(std::string_view name) const { return !all(name).empty(); }
    std::optional<std::string> find(std::string_view name) const;

private:
    std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

/// How many bots and games a command's options describe.
enum class Setups : std::uint8_t { None, GameOnly, One, Grid };

struct Command {
    std::string name;
    std::string alias{};
    std::string summary;
    std::vector<std::string> examples;

    Setups setups = Setups::None;
    /// Set if it takes a checkpoint: the keys of its configuration that may change when a run is resumed, such as
    /// `lines` or `bot_file/rules`.
    std::vector<std::string> may_change{};
    /// Those of them that can be worked out for a checkpoint from before they were saved.
    Json (*target_in)(const Json& identity, const Json& state) = nullptr;
    bool tries_every_machine = false;  ///< Takes no --threads or --isa.
    bool is_a_page = false;            ///< Has an --out of its own, which is not the JSON, and takes no --report.
    /// Set if it plays against other software: the rules of that game, which take the place of the bot's own. Such a
    /// run cannot be repeated.
    std::string live_rules{};
    std::vector<Flag> flags{};
    std::string operand_name{};  ///< Such as FILE, FILE... for several, or [FILE] if it may be left out.

    /// Adds to the configuration what no single flag decides.
    void (*configure)(const Arguments& arguments, Json& config) = nullptr;
    /// Returns the result's own keys. A run that is cut short adds its `work` to the configuration.
    Json (*run)(Json& config, Session& session) = nullptr;
    /// These two read the whole result.
    std::string (*text)(const Json& result) = nullptr;
    /// A list of objects. By default one row, of the result's own plain values.
    Json (*csv_rows)(const Json& result) = nullptr;
    /// Whether the configuration alone decides the result, so that `rerun` can take it.
    bool repeats = true;

    /// In place of all those, for a command that has the standard streams to itself and makes no result. Returns
    /// whether all went well.
    bool (*perform)(const Arguments& arguments, Isa isa, int threads) = nullptr;
};

std::span<const Command> all_commands();

/// Null if there is none of just this name.
const Command* command_named(std::string_view name);

/// Checks each option of a saved configuration as the command line would have, and gives one that is missing its
/// default.
Json checked_config(const Command& command, Json config);
/// The rows that --csv prints.
Json csv_rows_of(const Command& command, const Json& result);

// The parsers that many flags share.
Json count_flag(std::string_view text);
Json time_flag(std::string_view text);

}  // namespace minolab
