// Messages between MPI ranks. Without MPI, or when not started by mpirun, a cluster is one rank.
#pragma once

#include <cstdint>
#include <vector>

#include "experiments/system/machine.hpp"

namespace minolab {

class Cluster {
public:
    struct Message {
        int sender = 0;
        std::vector<std::uint8_t> bytes;
    };

    Cluster();
    ~Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    static bool is_built_with_mpi();

    int rank() const { return rank_; }
    int size() const { return size_; }
    /// The ranks on this machine share its quota, and those that the launcher has not bound apart share their cores.
    Sharers sharers() const { return sharers_; }

    /// Any one thread at a time may call these. Waiting sleeps, and so leaves the CPU to others.
    void send(int rank, const std::vector<std::uint8_t>& bytes) const;
    Message receive() const;

private:
    int rank_ = 0;
    int size_ = 1;
    Sharers sharers_;
};

}  // namespace minolab
