#include "experiments/formats/added_bots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "experiments/io/text.hpp"
#include "search/bots/own_code.hpp"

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

void attach_code(const SourceFile& added, BotSpec& bot) {
    bot.name = added.path;
    bot.code = added.code;
    if (bot.code->judge) bot.terms.push_back(judged_term(bot.code->judge));
}

void reattach_code(std::string_view name, BotSpec& bot) {
    const std::optional<SourceFile> added = added_bots().find(name);
    if (!added || !added->code) {
        throw InputError(fmt::format("the bot {} is code in another program; run it from there, through the library",
                                     in_quotes(name)));
    }
    bot.code = added->code;
    if (!bot.code->judge) return;
    const TermSpec judged = judged_term(bot.code->judge);
    const auto term = std::ranges::find_if(bot.terms, [&](const TermSpec& one) {
        return one.name == judged.name && one.probe == judged.probe && one.curve.size() == judged.curve.size();
    });
    if (term == bot.terms.end()) throw InputError("the term that stands for the evaluator is missing");
    term->judge = judged.judge;
}

}  // namespace minolab
