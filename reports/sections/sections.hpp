// What the page says about each kind of result, and the parts that they share.
#pragma once

#include "reports/data/record.hpp"
#include "reports/data/source.hpp"
#include "reports/page/section.hpp"
#include "reports/sections/timings.hpp"

namespace minolab::reports {

void describe_sweep(const Json& result, const ReportOptions& options, Section& section);
void describe_regret(const Json& result, const ReportOptions& options, Section& section);
void describe_endurance(const Json& result, const ReportOptions& options, Section& section);
void describe_survival(const Json& result, const ReportOptions& options, Section& section);
void describe_solution(const Json& result, const ReportOptions& options, Section& section);
void describe_claims(const Json& result, const ReportOptions& options, Section& section);
void describe_game(const Json& result, const ReportOptions& options, Section& section);
void describe_screen(const Json& result, const ReportOptions& options, Section& section);
void describe_comparison(const Json& result, const ReportOptions& options, Section& section);
void describe_arena(const Json& result, const ReportOptions& options, Section& section);
void describe_tuning(const Json& result, const ReportOptions& options, Section& section);
void describe_training(const Json& result, const ReportOptions& options, Section& section);
void describe_analysis(const Json& result, const ReportOptions& options, Section& section);
void describe_features(const Json& result, const ReportOptions& options, Section& section);

/// One recorded game of an arena.
void describe_match(const Json& game, const Json& config, const ReportOptions& options, Section& section);

/// A chart for each group of a record's terms, such as "mood" and "stress" for a term named "mood.stress.gaps".
void add_groups(const Record& record, Section& section, const std::string& whose);

/// A table of the players' measures, with a row for each of these results if they have names, if the rules reward any.
void add_measures(const std::vector<Json>& results, std::string_view name_key, const Json& rules, Section& section);

/// Sets them side by side, against the first.
Section describe_profiles(std::vector<Profile> profiles);

/// The rules, search and machine, in a line.
std::string setting_of(const Source& source);
std::string command_of(const Source& source);
std::vector<std::string> warnings_about(const Source& source);
/// Whether it is the checkpoint of a run that is still going, or that stopped short of its target.
bool has_work_left(const Json& result);
/// Why the bot or net that a run makes has no validation.
std::string unvalidated(const Json& result, std::string_view product);
bool is_debug_build(const std::string& build_type);

/// All that tells a row of a sweep from the others, but for its depth.
std::string family_of(const Json& row, const Json& result);

/// A bot's name without the options that set how much it searches.
std::string family_of(const std::string& name);

/// Such as "0.121 (0.102 to 0.14)", for a cell of a table.
std::string rate_text(const Estimate& rate);

/// An empty gallery for the field of a configuration's rules.
Gallery gallery_for(const Json& config);

/// Such as "445 lines a death (95% interval 432 to 460)" or, with no estimate, its lower bound.
std::string estimate_text(const Estimate& estimate, std::string_view unit);
std::string strength_of(const Json& result);

/// Such as "1 line" or "2,000 lines".
std::string counted(double count, std::string_view noun);

/// What a sweep's ranked rows come to. The last sentence names the strongest for 0.1, 1 and 16 ms a move.
std::vector<std::string> answer_of_sweep(const Json& result);

}  // namespace minolab::reports
