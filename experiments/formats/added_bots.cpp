#include "experiments/formats/added_bots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "experiments/formats/stand_ins.hpp"
#include "experiments/io/text.hpp"

namespace minolab {
namespace {

class AddedBots {
public:
    void add(const SourceFile& bot) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(bots_, [&](const SourceFile& other) { return same_name(other.path, bot.path); });
        bots_.push_back(bot);
    }

    std::optional<SourceFile> find(std::string_view name) {
        const std::scoped_lock lock(mutex_);
        const auto found =
            std::ranges::find_if(bots_, [&](const SourceFile& bot) { return same_name(bot.path, name); });
        return found == bots_.end() ? std::nullopt : std::optional(*found);
    }

private:
    std::mutex mutex_;
    std::vector<SourceFile> bots_;
};

AddedBots& added_bots() {
    static AddedBots bots;
    return bots;
}

}  // namespace

void add_bot(const SourceFile& bot) {
    const std::string& name = bot.path;
    if (name.empty() ||
        lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
        throw InputError(fmt::format("{} cannot name a bot; use letters, digits, - and _", in_quotes(name)));
    }
    added_bots().add(bot);
}

SourceFile find_bot(const std::string& name_or_path) {
    const std::optional<SourceFile> added = added_bots().find(name_or_path);
    return added ? *added : find_source(name_or_path, builtin_bots(), "bot");
}

void reattach_code(std::string_view name, BotSpec& bot) {
    const std::optional<SourceFile> added = added_bots().find(name);
    if (!added || !added->code) {
        if (StandIns::are_on()) return void(bot.code = std::make_shared<const OwnCode>());
        throw InputError(fmt::format("the bot {} is code in another program; run it from there, through the library",
                                     in_quotes(name)));
    }
    bot.code = added->code;
    // Format 1 began by saving an evaluator as a term of its name on the constant.
    if (const std::optional<ScorerSpec>& scorer = bot.code->scorer) {
        std::erase_if(bot.terms, [&](const TermSpec& term) {
            return term.name == scorer->name && term.probe.feature == Feature::Constant && !term.curve.empty();
        });
    }
}

}  // namespace minolab
