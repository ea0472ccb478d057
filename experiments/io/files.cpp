#include "experiments/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <system_error>

#include "experiments/io/text.hpp"

namespace minolab {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

std::string from_utf16(std::string_view bytes, bool is_little_endian, const std::string& path) {
    namespace utf = boost::locale::utf;
    std::u16string units((bytes.size() + 1) / 2, u'\xD800');  // half a unit at the end stays half a character
    const auto byte = [&](std::size_t i) {
        return static_cast<unsigned char>(bytes[i ^ (is_little_endian ? 0U : 1U)]);
    };
    for (std::size_t i = 0; i < bytes.size() / 2; ++i) units[i] = byte(2 * i) | byte(2 * i + 1) << 8U;
    std::string text;
    for (auto unit = units.begin(); unit != units.end();) {
        const utf::code_point code = utf::utf_traits<char16_t>::decode(unit, units.end());
        if (!utf::is_valid_codepoint(code)) {
            throw InputError(fmt::format("cannot read {}: line {} has a damaged UTF-16 character; type it again",
                                         in_quotes(path), std::ranges::count(text, '\n') + 1));
        }
        utf::utf_traits<char>::encode(code, std::back_inserter(text));
    }
    return text;
}

std::string as_utf8(std::string bytes, const std::string& path) {
    // Every format here starts with ASCII, so even without a byte-order mark a zero byte gives UTF-16 away.
    const bool little = bytes.starts_with("\xFF\xFE") || (bytes.size() >= 2 && bytes[0] != 0 && bytes[1] == 0);
    const bool big = bytes.starts_with("\xFE\xFF") || (bytes.size() >= 2 && bytes[0] == 0 && bytes[1] != 0);
    if (little || big) bytes = from_utf16(bytes, little, path);
    if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
    return bytes;
}

/// A device or a pipe, which can be written to but not replaced.
bool is_stream(const std::string& path) {
    std::error_code error;
    return fs::is_other(fs::status(path, error));
}

std::string temporary_for(const fs::path& target, std::string_view suffix) {
    return target.string() + (suffix.empty() ? fmt::format(".{}.tmp", getpid()) : std::string(suffix));
}

bool write_to(const std::string& path, const std::function<void(std::FILE*)>& write, bool sync) {
    const File file(std::fopen(path.c_str(), "wb"));
    if (file && write) write(file.get());
    return file && std::ferror(file.get()) == 0 && std::fflush(file.get()) == 0 &&
           (!sync || fsync(fileno(file.get())) == 0);
}

}  // namespace

std::string read_bytes(const std::string& path, std::size_t largest) {
    return read_bytes(path, [&](std::string_view /*start*/) { return largest; });
}

std::string read_bytes(const std::string& path, const std::function<std::size_t(std::string_view)>& limit_for) {
    const auto fail = [&](std::string_view why) {
        return InputError(fmt::format("cannot read {}: {}", in_quotes(path), why));
    };
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file) throw fail(std::strerror(errno));
    struct stat status {};
    fstat(fileno(file.get()), &status);
    std::string bytes;
    std::array<char, 65536> buffer{};
    while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
        bytes.append(buffer.data(), count);
        const std::size_t largest = limit_for(bytes);
        // A pipe has no size beforehand.
        if (std::max<std::size_t>(status.st_size, bytes.size()) > largest)
            throw fail(fmt::format("it is over the limit of {} MiB", largest >> 20U));
    }
    if (std::ferror(file.get()) != 0) throw fail(std::strerror(errno));
    return bytes;
}

std::string read_text_file(const std::string& path, std::size_t largest) {
    return text_in(read_bytes(path, largest), path);
}

std::string text_in(std::string bytes, const std::string& path) {
    std::string text = as_utf8(std::move(bytes), path);
    if (text.find('\0') != std::string::npos) {
        throw InputError(fmt::format(
            "cannot read {}: it holds zero bytes, so it is damaged or is not UTF-8 or UTF-16 text", in_quotes(path)));
    }
    std::size_t size = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n') text[size++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(size);
    return text;
}

void check_writable(const std::string& path) {
    const auto fail = [&](int error) {
        return InputError(fmt::format("cannot write {}: {}; name a file in a folder that exists and is writable",
                                      in_quotes(path), std::strerror(error)));
    };
    std::error_code ignored;
    if (path.empty() || path.ends_with('/') || fs::is_directory(path, ignored)) throw fail(EISDIR);
    if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw fail(errno);
    if (is_stream(path)) return;
    const std::string temporary = temporary_for(real_path(path), {});
    if (!write_to(temporary, {}, false)) throw fail(errno);
    fs::remove(temporary, ignored);
}

void write_atomically(const std::string& path, std::string_view content, std::string_view suffix) {
    const auto write = [&](std::FILE* file) { std::fwrite(content.data(), 1, content.size(), file); };
    write_atomically(path, write, suffix);
}

void write_atomically(const std::string& path, const std::function<void(std::FILE*)>& write, std::string_view suffix) {
    const auto fail = [&](int error) {
        return std::system_error(error, std::generic_category(), "cannot write " + in_quotes(path));
    };
    if (is_stream(path)) {
        if (!write_to(path, write, false)) throw fail(errno);
        return;
    }
    const fs::path target = real_path(path);  // the file is replaced, and not a link to it
    const std::string temporary = temporary_for(target, suffix);
    struct stat old {};
    if (!write_to(temporary, write, true) ||
        (stat(target.c_str(), &old) == 0 && chmod(temporary.c_str(), old.st_mode & 0777U) != 0) ||
        std::rename(temporary.c_str(), target.c_str()) != 0) {
        const int error = errno;
        std::remove(temporary.c_str());
        throw fail(error);
    }
    // The new name is on the disk only once its folder is.
    if (const File folder{std::fopen(target.parent_path().c_str(), "r")}) fsync(fileno(folder.get()));
}

std::string real_path(const std::string& path) {
    constexpr int kMostLinks = 40;
    std::error_code error;
    fs::path target = fs::absolute(path, error);
    // weakly_canonical leaves a link alone while what it points to is missing.
    for (int i = 0; i < kMostLinks && !fs::exists(target, error) && fs::is_symlink(target, error); ++i) {
        target = target.parent_path() / fs::read_symlink(target, error);
    }
    target = fs::weakly_canonical(target, error);
    return error ? path : target.string();
}

bool same_file(const std::string& a, const std::string& b) { return real_path(a) == real_path(b); }

}  // namespace minolab
