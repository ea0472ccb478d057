#include "experiments/cli/trained_file.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/net_file.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/toml_writer.hpp"

namespace minolab {
namespace {

std::filesystem::path net_path_for(std::filesystem::path bot) { return bot.replace_extension(".safetensors"); }

/// Why the net at this path should not be replaced, if there is a reason.
std::string reason_to_keep(const std::string& path, const Training& training, const Json& validation,
                           const Workers& workers) {
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) return "";
    std::unique_ptr<Survival> old;
    try {
        const std::string bytes = read_bytes(path, kLargestNetFile);
        if (bytes == training.kept_net()) return "";
        old = training.validation_of(bytes);
    } catch (const InputError&) {
        return "it is not a net for this width";
    }
    if (!validation.is_null()) run(*old, workers);
    if (!old->is_finished()) return "the run was cut short, so the new net is not known to be better";
    const Json& lines = validation["lines_per_death"];
    const double old_lines = old->estimate().value.value_or(INFINITY);
    if (lines.is_null() || old_lines <= lines) return "";
    return fmt::format("in this game it has {} lines a death, and the new net {}", brief_or_dash(old_lines),
                       brief(lines));
}

std::filesystem::path unused_beside(const std::filesystem::path& bot) {
    std::error_code ignored;
    for (int number = 2;; ++number) {
        std::filesystem::path other = bot;
        other.replace_filename(fmt::format("{}-{}{}", bot.stem().string(), number, bot.extension().string()));
        if (!std::filesystem::exists(other, ignored) && !std::filesystem::exists(net_path_for(other), ignored))
            return other;
    }
}

std::string bot_text(const BotSpec& bot, const std::string& net_file, const Json& config, const Json& result) {
    const Json whole = bot_json(bot);
    Json file = {{"net", net_file}, {"net_weight", bot.nets.nets[0].weight}};
    if (bot.moment != Moment::AfterClear) file["measure"] = whole["measure"];
    for (const char* key : {"weights", "terms"}) {
        if (!whole[key].empty()) file[key] = whole[key];
    }
    for (const char* key : {"search", "widths"}) file["search"][key] = whole["search"][key];
    const Json& rules = config["rules"];
    return fmt::format(
        "# Trained for --size {} --preview {} on {} samples. The weights pick the drops that the net sees.\n{}",
        printable(rules["size"].get<std::string>()), rules["preview"].dump(), with_commas(result["net"]["samples"]),
        toml_text_of(file));
}

}  // namespace

void check_trained_files(const std::string& path, const Arguments& arguments, const BotSpec& start) {
    const std::string net = net_path_for(path);
    std::vector<std::string> others;
    for (const char* flag : {"out_bot", "out", "checkpoint", "operands", "report"})
        others.push_back(arguments.find(flag).value_or(""));
    for (const NamedNet& named : start.nets.nets) others.push_back(named.file);
    at_place("--out-bot", [&] {
        if (std::error_code ignored; std::filesystem::is_other(path, ignored))
            throw InputError("the net goes beside it, so it must be a plain file, such as mine.toml");
        if (const Json name = net_path_for(path).filename().string(); Json::parse(to_text(name)) != name)
            throw InputError("a bot file cannot name a net whose name is not UTF-8; name another file");
        check_writable(net);
        if (std::ranges::none_of(others,
                                 [&](const std::string& other) { return !other.empty() && same_file(other, net); }))
            return;
        throw InputError(
            fmt::format("its net would overwrite {}, which the command also uses; name another file", in_quotes(net)));
    });
}

bool save_trained(const Training& training, const Json& config, const Json& result, const std::string& path,
                  const Workers& workers) {
    const std::string reason = reason_to_keep(net_path_for(path), training, result["validation"], workers);
    const std::filesystem::path bot = reason.empty() ? std::filesystem::path(path) : unused_beside(path);
    const std::string net = training.kept_net();
    try {
        write_atomically(net_path_for(bot), net);
        write_atomically(bot, bot_text(training.bot_with(net), net_path_for(bot).filename(), config, result));
    } catch (const std::system_error& error) {
        tell(error.what());
        return false;
    }
    if (!reason.empty())
        tell(fmt::format("{} is kept: {}. The new bot is {}", in_quotes(net_path_for(path).string()), reason,
                         in_quotes(bot.string())));
    return true;
}

}  // namespace minolab
