// Tests what the authors of the historic bots claimed. A claim that fails is a finding: no bot is bent to pass.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiments/io/json.hpp"
#include "kernels/isa.hpp"
#include "search/base/random.hpp"

namespace minolab {

std::vector<std::string> subject_names();

/// The subject with this name, or with a bot of this name. Throws InputError.
std::string find_subject(std::string_view name);

/// An interruption ends it with the claims tested so far.
Json reproduce(const std::vector<std::string>& subjects, bool is_quick, Seed seed, Isa isa);

}  // namespace minolab
