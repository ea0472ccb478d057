// Which cores a thread may run on.
#pragma once

#include <string_view>
#include <vector>

namespace minolab {

/// Of the calling thread, in ascending order.
std::vector<int> allowed_cores();

/// Such as "2" or "0-3,8". Throws InputError for a core that is not allowed.
std::vector<int> parse_cores(std::string_view text);

/// While it lives, the calling thread keeps to these cores. So does, for good, whatever that thread starts.
class CorePin {
public:
    explicit CorePin(const std::vector<int>& cores);
    ~CorePin();
    CorePin(const CorePin&) = delete;
    CorePin& operator=(const CorePin&) = delete;

private:
    std::vector<int> before_ = allowed_cores();
};

}  // namespace minolab
