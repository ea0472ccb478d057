// Scratch space that each thread keeps once it has used it, so that a search allocates nothing when it is warm.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <memory>
#include <vector>

namespace minolab {

template <class T>
class Pool {
public:
    using Spares = std::vector<std::unique_ptr<T>>;

    /// Takes a spare, or makes one from `source`.
    class Loan {
    public:
        template <class Source>
        Loan(Pool& pool, const Source& source) : spares_(pool.spares_.local()) {
            if (spares_.empty()) spares_.push_back(std::make_unique<T>(source));
            lent_ = std::move(spares_.back());
            spares_.pop_back();
        }
        ~Loan() { spares_.push_back(std::move(lent_)); }
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;

        T& operator*() const { return *lent_; }
        T* operator->() const { return lent_.get(); }

    private:
        Spares& spares_;
        std::unique_ptr<T> lent_;
    };

private:
    tbb::enumerable_thread_specific<Spares> spares_;
};

}  // namespace minolab
