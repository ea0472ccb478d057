// One style for each bot, in all the figures of a page.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace minolab::reports {

/// The name before any options, which follow an @ or a comma.
std::string bot_in(const std::string& name);

/// The names of a group are drawn together, and differ in colour as far as the colours go round. A name with options
/// has its bot's style, unless another of its group has that.
std::map<std::string, int> styles_for(const std::vector<std::vector<std::string>>& groups);

}  // namespace minolab::reports
