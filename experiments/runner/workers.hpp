// Hands tasks to this process's threads and to the other ranks, as they become free.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "experiments/runner/cluster.hpp"
#include "experiments/runner/task.hpp"
#include "kernels/isa.hpp"

namespace minolab {

/// What the user asked of every machine. Each picks for itself what is left open.
struct MachineRequest {
    std::optional<int> threads;
    std::optional<Isa> isa;

    int threads_here(const Cluster* cluster) const;
    Isa isa_here() const;
};

class Workers {
public:
    /// This process's threads alone.
    Workers() = default;
    /// On rank 0. The other ranks must be in `serve`.
    Workers(const Cluster& cluster, const MachineRequest& request);

    /// Threads on all ranks together.
    int count() const;
    int ranks() const { return static_cast<int>(remote_threads_.size()) + 1; }

    /// Advances tasks in their order, each until it is done or the time is up. Those at the end may get no turn.
    void advance(std::span<Task* const> tasks, double seconds) const;

private:
    void advance_remotely(std::span<Task* const> tasks, std::atomic<std::size_t>& next,
                          Clock::time_point deadline) const;

    const Cluster* cluster_ = nullptr;
    std::vector<int> remote_threads_;  ///< Of rank 1, 2...
    /// The CRCs of the nets that each has been sent. Only the thread that talks to them touches it.
    mutable std::vector<std::set<std::string>> sent_nets_;
};

using TaskFactory = std::function<std::unique_ptr<Task>(const Json& recipe, Isa isa)>;

/// What every rank but 0 does, until rank 0 calls `dismiss`.
void serve(const Cluster& cluster, const TaskFactory& make_task);
void dismiss(const Cluster& cluster);

}  // namespace minolab
