#include "search/exact/key_set.hpp"

#include <memory>

namespace minolab::exact {

KeySet::KeySet(int key_bits, int page_bits)
    : page_bits_(page_bits),
      words_a_page_((std::size_t{1} << page_bits) / 64),
      pages_(std::size_t{1} << (key_bits - page_bits)) {}

KeySet::~KeySet() {
    for (const Page* page : pages_) delete page;
}

KeySet::Page& KeySet::add_page(std::size_t index) {
    auto fresh = std::make_unique<Page>(Page{std::vector<std::atomic<std::uint64_t>>(words_a_page_)});
    if (Page* theirs = nullptr; !pages_[index].compare_exchange_strong(theirs, fresh.get())) return *theirs;
    bytes_ += words_a_page_ * sizeof(std::uint64_t);
    return *fresh.release();
}

std::vector<Key> KeySet::keys_in(std::size_t page, const KeySet* except) const {
    std::vector<Key> keys;
    const Page* own = pages_[page];
    const Page* other = except == nullptr ? nullptr : except->pages_[page].load();
    for (std::size_t i = own == nullptr ? 0 : words_a_page_; i-- > 0;) {
        std::uint64_t word = own->words[i];
        if (other != nullptr) word &= ~other->words[i];
        while (word != 0) {
            const int top = 63 - std::countl_zero(word);
            keys.push_back(page << page_bits_ | i * 64 | top);
            word ^= std::uint64_t{1} << top;
        }
    }
    return keys;
}

void KeySet::number(std::size_t page, std::uint32_t first) {
    Page& own = page_at(page);
    own.firsts.resize(words_a_page_);
    bytes_ += words_a_page_ * sizeof first;
    for (std::size_t i = words_a_page_; i-- > 0;) {
        own.firsts[i] = first;
        if (const std::uint64_t word = own.words[i]; word != 0) first += std::popcount(word);
    }
}

}  // namespace minolab::exact
