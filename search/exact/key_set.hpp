// A set of packed boards at a bit each, which is also a perfect hash of them.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

namespace minolab::exact {

/// A packed board, perhaps with a piece in three bits below it.
using Key = std::uint64_t;

/// The keys that share their high bits make a page, which takes no memory while it is empty. Several threads may
/// insert at once.
class KeySet {
public:
    KeySet(int key_bits, int page_bits);
    ~KeySet();
    KeySet(const KeySet&) = delete;
    KeySet& operator=(const KeySet&) = delete;

    std::size_t page_count() const { return pages_.size(); }
    std::size_t page_of(Key key) const { return key >> page_bits_; }
    bool has_page(std::size_t page) const { return pages_[page] != nullptr; }
    double bytes() const { return static_cast<double>(bytes_); }

    bool contains(Key key) const {
        const Page* page = pages_[page_of(key)];
        return page != nullptr && (page->words[word_of(key)] >> key % 64 & 1U) != 0;
    }

    /// Returns whether it is new.
    bool insert(Key key) {
        std::atomic<std::uint64_t>& word = page_at(page_of(key)).words[word_of(key)];
        const std::uint64_t bit = std::uint64_t{1} << key % 64;
        return (word & bit) == 0 && (word.fetch_or(bit) & bit) == 0;
    }

    /// Faster, for a page in which no other thread inserts.
    void insert_alone(Key key) {
        std::atomic<std::uint64_t>& word = page_at(page_of(key)).words[word_of(key)];
        word.store(word | std::uint64_t{1} << key % 64, std::memory_order_relaxed);
    }

    /// A page's keys from the largest down, but for those of `except`.
    std::vector<Key> keys_in(std::size_t page, const KeySet* except = nullptr) const;

    /// Numbers a page's keys in that order, from `first`, which is not 0. The page may then gain no more.
    void number(std::size_t page, std::uint32_t first);

    /// 0 for a key that is not in the set.
    std::uint32_t number_of(Key key) const {
        const Page* page = pages_[page_of(key)];
        if (page == nullptr) return 0;
        const std::uint64_t from_key = page->words[word_of(key)] >> key % 64;
        return (from_key & 1U) == 0 ? 0 : page->firsts[word_of(key)] + std::popcount(from_key) - 1;
    }

private:
    struct Page {
        std::vector<std::atomic<std::uint64_t>> words;
        std::vector<std::uint32_t> firsts{};  ///< The number of each word's largest key.
    };

    std::size_t word_of(Key key) const { return key / 64 & (words_a_page_ - 1); }
    Page& page_at(std::size_t index) {
        Page* page = pages_[index];
        return page != nullptr ? *page : add_page(index);
    }
    Page& add_page(std::size_t index);

    int page_bits_;
    std::size_t words_a_page_;
    std::vector<std::atomic<Page*>> pages_;
    std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace minolab::exact
