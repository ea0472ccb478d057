#include "experiments/runner/cluster.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "experiments/system/cores.hpp"
#include "search/base/error.hpp"

#ifdef MINOLAB_HAS_MPI
#include <mpi.h>
#endif

namespace minolab {
namespace {

/// How many ranks the launcher says that it started. Slurm's count means that only inside a step that speaks PMIx.
int launched_ranks() {
    const char* slurm = std::getenv("PMIX_RANK") != nullptr ? "SLURM_STEP_NUM_TASKS" : "";
    for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", slurm}) {
        if (const char* value = std::getenv(name)) return std::atoi(value);
    }
    return 1;
}

}  // namespace

#ifdef MINOLAB_HAS_MPI

bool Cluster::is_built_with_mpi() { return true; }

Cluster::Cluster() {
    const int launched = launched_ranks();
    if (launched <= 1) return;
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    if (size_ == 1 || provided < MPI_THREAD_SERIALIZED) {
        MPI_Finalize();
        throw InputError(size_ == 1
                             ? "the ranks cannot find each other; use the mpirun of the MPI that minolab was built with"
                             : "this MPI does not grant MPI_THREAD_SERIALIZED, which minolab needs; use one that is "
                               "built for threads");
    }
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm cores = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_split(machine, allowed_cores().front(), 0, &cores);
    MPI_Comm_size(machine, &sharers_.of_quota);
    MPI_Comm_size(cores, &sharers_.of_cores);
    MPI_Comm_free(&cores);
    MPI_Comm_free(&machine);
}

Cluster::~Cluster() {
    if (size_ > 1) MPI_Finalize();
}

void Cluster::send(int rank, const std::vector<std::uint8_t>& bytes) const {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

Cluster::Message Cluster::receive() const {
    using std::chrono::microseconds;
    MPI_Status status;
    for (microseconds pause(20);; pause = std::min(2 * pause, microseconds(1000))) {
        int arrived = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
        if (arrived != 0) break;
        std::this_thread::sleep_for(pause);
    }
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{status.MPI_SOURCE, std::vector<std::uint8_t>(size)};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
}

#else

bool Cluster::is_built_with_mpi() { return false; }

Cluster::Cluster() {
    if (launched_ranks() > 1) {
        throw InputError(
            "this minolab was built without MPI, so each rank would do all the work; install MPI and rebuild");
    }
}

Cluster::~Cluster() = default;

void Cluster::send(int /*rank*/, const std::vector<std::uint8_t>& /*bytes*/) const {
    throw std::logic_error("there is no other rank");
}

Cluster::Message Cluster::receive() const { throw std::logic_error("there is no other rank"); }

#endif

}  // namespace minolab
