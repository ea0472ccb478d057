#include "experiments/cli/terminal.hpp"

#include <fmt/format.h>
#include <langinfo.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstring>
#include <cwchar>

#include "experiments/io/text.hpp"
#include "experiments/system/signals.hpp"

// Last, and without the macros that take such names as move and erase.
#define NCURSES_NOMACROS
#include <curses.h>

namespace minolab {
namespace {

constexpr std::array kFatalSignals = {SIGQUIT, SIGILL,  SIGABRT, SIGFPE,  SIGSEGV, SIGBUS,
                                      SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

// A signal handler may not call ncurses, so what it needs is made ready here.
termios modes_as_found;
std::array<char, 256> farewell;

void restore_and_die(int signal) {
    [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, farewell.data(), std::strlen(farewell.data()));
    tcsetattr(STDIN_FILENO, TCSANOW, &modes_as_found);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

/// Empty if the terminal lacks it.
std::string capability(const char* name) {
    const char* const text = tigetstr(name);
    return text == nullptr ? "" : text;
}

short colour_of(watch::Ink ink) {
    constexpr std::array<short, watch::kInkCount> kOf256 = {44, 220, 134, 196, 76, 33, 208, 245, 239, 231, -1};
    constexpr std::array<short, watch::kInkCount> kOf8 = {
        COLOR_CYAN,   COLOR_YELLOW, COLOR_MAGENTA, COLOR_RED,   COLOR_GREEN, COLOR_BLUE,
        COLOR_YELLOW, -1,           COLOR_BLUE,    COLOR_WHITE, -1};
    return (COLORS == 256 ? kOf256 : kOf8)[static_cast<int>(ink)];
}

/// Anything wider or narrower would shift the rest of its row.
bool takes_one_column(const std::string& character) {
    if (character.size() == 1) return character[0] >= ' ' && character[0] <= '~';
    wchar_t wide = 0;
    std::mbstate_t state{};
    return std::mbrtowc(&wide, character.data(), character.size(), &state) == character.size() && wcwidth(wide) == 1;
}

std::optional<watch::Key> key_of(int code) {
    switch (code) {
        case KEY_LEFT: return watch::kLeftKey;
        case KEY_RIGHT: return watch::kRightKey;
        case KEY_UP: return watch::kUpKey;
        case KEY_DOWN: return watch::kDownKey;
        case KEY_HOME: return watch::kHomeKey;
        case KEY_END: return watch::kEndKey;
        default: return code >= 0 && code < 0x80 ? std::optional(code) : std::nullopt;
    }
}

}  // namespace

bool Terminal::is_there() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

Terminal::Terminal() {
    std::setlocale(LC_CTYPE, "");
    has_unicode_ = std::string_view(nl_langinfo(CODESET)) == "UTF-8";
    tcgetattr(STDIN_FILENO, &modes_as_found);
    catch_signals();  // first, or ncurses would put in handlers of its own

    const bool is_known = newterm(nullptr, stdout, stdin) != nullptr;
    if (!is_known || capability("cup").empty()) {
        if (is_known) endwin();
        const char* const name = std::getenv("TERM");
        throw InputError(fmt::format(
            "watch cannot draw on a terminal of type {}; set TERM, as to xterm-256color, or use `minolab play`",
            in_quotes(name == nullptr ? "" : name)));
    }
    const std::string undo = capability("sgr0") + capability("cnorm") + capability("rmkx") + capability("rmcup");
    undo.copy(farewell.data(), farewell.size() - 1);
    for (const int signal : kFatalSignals) std::signal(signal, restore_and_die);
    std::signal(SIGHUP, [](int) { interrupt(); });

    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(50);
    const char* const no_colour = std::getenv("NO_COLOR");
    has_colours_ =
        (no_colour == nullptr || *no_colour == 0) && has_colors() && start_color() == OK && use_default_colors() == OK;
}

Terminal::~Terminal() {
    endwin();
    for (const int signal : kFatalSignals) std::signal(signal, SIG_DFL);
}

watch::Screen Terminal::blank_screen() const { return {getmaxx(stdscr), getmaxy(stdscr), has_unicode_}; }

void Terminal::show(const watch::Screen& screen) {
    for (int row = 0; row < screen.rows(); ++row) {
        for (int column = 0; column < screen.columns(); ++column) {
            const watch::Glyph& glyph = screen.at(column, row);
            wattr_set(stdscr, glyph.style.is_bold ? A_BOLD : A_NORMAL, pair_for(glyph.style), nullptr);
            mvwaddstr(stdscr, row, column, takes_one_column(glyph.character) ? glyph.character.c_str() : "?");
        }
    }
    wrefresh(stdscr);
}

short Terminal::pair_for(watch::Style style) {
    const std::pair colours(colour_of(style.ink), colour_of(style.paper));
    if (!has_colours_ || (colours.first < 0 && colours.second < 0)) return 0;
    const auto [entry, is_new] = pairs_.try_emplace(colours, static_cast<short>(pairs_.size() + 1));
    if (is_new && init_pair(entry->second, colours.first, colours.second) != OK) entry->second = 0;
    return entry->second;
}

std::optional<watch::Key> Terminal::next_key(Clock::time_point deadline) {
    while (!was_interrupted()) {
        const int code = wgetch(stdscr);
        if (const std::optional<watch::Key> key = key_of(code)) return key;
        if (code == KEY_RESIZE) clearok(curscr, true);
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
        pollfd input{STDIN_FILENO, POLLIN, 0};
        poll(&input, 1, code == ERR && left > 0 ? static_cast<int>(left) : 0);
        if ((input.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0) interrupt();
        if (left <= 0) break;
    }
    return std::nullopt;
}

}  // namespace minolab
