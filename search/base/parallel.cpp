// ThreadSanitizer cannot see into a oneTBB that was built without it, and takes every hand-over of a task for a race.
// So this file alone is built without it too, and tells it of the two orders that a loop promises: the caller before
// every task, and every task before the return. Tasks stay unordered among themselves, and nothing is suppressed.
#include "search/base/parallel.hpp"

#include <tbb/parallel_for.h>

// Null unless the program has the sanitizer's runtime.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __tsan_acquire(void* address);
extern "C" [[gnu::weak]] void __tsan_release(void* address);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace minolab {
namespace {

/// What happened before a `pass` is ordered before what happens after a later `take`.
class Baton {
public:
    void pass() {
        if (__tsan_release != nullptr) __tsan_release(this);
    }
    void take() {
        if (__tsan_acquire != nullptr) __tsan_acquire(this);
    }
};

}  // namespace

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) return work(0);
    Baton begun;
    Baton ended;
    begun.pass();
    const auto task = [&](std::size_t i) {
        begun.take();
        work(i);
        ended.pass();
    };
    tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner{});
    ended.take();
}

}  // namespace minolab
