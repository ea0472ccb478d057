// Google Benchmark's JSON as timings with intervals.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/data/estimate.hpp"
#include "reports/data/source.hpp"
#include "reports/text/text.hpp"

namespace minolab::reports {

/// Repetitions of one benchmark. Noise multiplies a time, so they are summed up by their logarithms.
struct Timing {
    std::string name;
    /// Of minolab-bench's names, KERNEL/ISA/lanes:N/batch:N and search/KERNEL/threads:N. Empty and 0 in any other.
    std::string kernel{};
    std::string isa{};
    int lanes = 0;
    int batch = 0;
    int threads = 0;

    double runs = 0;
    double mean_log = kUnknown;  ///< Of wall nanoseconds an item or, with no items counted, an iteration.
    double variance_log = kUnknown;
    double cycles = kUnknown;  ///< An item, as are the instructions.
    double instructions = kUnknown;
    double cpu_share = kUnknown;  ///< Of the wall time. Below 1 when something else had the core.

    /// Its interval is unknown where something was timed only once.
    Estimate nanoseconds() const;
    /// This time over the other, with Welch's interval, or that of either part if it is wider.
    Estimate over(const Timing& other) const;
};

/// One file: a machine at a commit.
class Profile {
public:
    explicit Profile(const Source& source);

    const std::string& path() const { return source_.name; }
    const Source& source() const { return source_; }
    Json context() const { return source_.json["context"]; }

    /// In the file's order.
    const std::vector<Timing>& timings() const { return timings_; }
    /// Null if there is none.
    const Timing* find(const std::string& name) const;

    /// Debug builds, busy machines and emulators.
    std::vector<std::string> warnings() const;

    std::string label;  ///< What legends call it.

private:
    Source source_;
    std::vector<Timing> timings_;
    std::map<std::string, std::size_t> indexes_;
};

/// One benchmark that two profiles share.
struct Difference {
    const Timing* before;
    const Timing* after;
    Estimate ratio;  ///< After over before.

    bool is_beyond_noise() const { return ratio.low > 1 || ratio.high < 1; }
    /// "slower", "faster", "within the noise" or "no repetitions".
    std::string verdict() const;
};

/// Those beyond the noise come first, and of each kind the largest.
std::vector<Difference> differences_of(const Profile& baseline, const Profile& profile);

/// What those come to, with the largest by name.
std::vector<std::string> summary_of(const Profile& baseline, const Profile& profile);

}  // namespace minolab::reports
