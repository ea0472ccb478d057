#include <fmt/format.h>

#include "experiments/io/text.hpp"
#include "experiments/live/screen/window.hpp"

#ifdef MINOLAB_HAS_X11

#include <sys/shm.h>
#include <xcb/shm.h>
#include <xcb/xcb.h>
#include <xcb/xcb_keysyms.h>
#include <xcb/xtest.h>
#include <xkbcommon/xkbcommon.h>

#include <cstring>
#include <span>
#include <thread>

#include "search/base/budget.hpp"

namespace minolab::screen {
namespace {

using vision::Rect;

struct Free {
    void operator()(void* reply) const { std::free(reply); }
};

template <class Reply>
using Owned = std::unique_ptr<Reply, Free>;

class Display {
public:
    Display() : link_(xcb_connect(nullptr, &screen_), xcb_disconnect) {
        if (is_lost()) {
            const char* const name = std::getenv("DISPLAY");
            throw InputError(name == nullptr ? std::string("DISPLAY is not set; screen needs X11, or XWayland")
                                             : fmt::format("cannot open the X11 display {}", in_quotes(name)));
        }
        for (xcb_extension_t* const extension : {&xcb_shm_id, &xcb_test_id}) {
            const xcb_query_extension_reply_t* const known = xcb_get_extension_data(link(), extension);
            if (known == nullptr || known->present == 0)
                throw InputError("the display lacks MIT-SHM or XTEST, which screen needs");
        }
    }

    xcb_connection_t* link() const { return link_.get(); }
    bool is_lost() const { return xcb_connection_has_error(link()) != 0; }

    xcb_window_t root() const {
        xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(link()));
        for (int i = 0; i < screen_; ++i) xcb_screen_next(&screens);
        return screens.data->root;
    }

    /// Makes a request and waits for its reply, which is null if the window has gone.
    template <class Request, class Answer, class... Arguments>
    auto ask(Request request, Answer answer, Arguments... arguments) const {
        xcb_generic_error_t* error = nullptr;
        auto* const reply = answer(link(), request(link(), arguments...), &error);
        const Owned<xcb_generic_error_t> ignored(error);
        return Owned<std::remove_pointer_t<decltype(reply)>>(reply);
    }

    bool is_shown(xcb_window_t window) const {
        const auto attributes = ask(xcb_get_window_attributes, xcb_get_window_attributes_reply, window);
        return attributes && attributes->map_state == XCB_MAP_STATE_VIEWABLE;
    }

    std::string title_of(xcb_window_t window) const {
        constexpr std::string_view kModern = "_NET_WM_NAME";
        const auto modern = ask(xcb_intern_atom, xcb_intern_atom_reply, 0, kModern.size(), kModern.data());
        for (const xcb_atom_t name :
             {modern ? modern->atom : xcb_atom_t{XCB_ATOM_WM_NAME}, xcb_atom_t{XCB_ATOM_WM_NAME}}) {
            const auto title = ask(xcb_get_property, xcb_get_property_reply, 0, window, name, XCB_ATOM_ANY, 0, 256);
            const int length = title ? xcb_get_property_value_length(title.get()) : 0;
            if (length > 0)
                return {static_cast<const char*>(xcb_get_property_value(title.get())),
                        static_cast<std::size_t>(length)};
        }
        return {};
    }

    /// The outermost windows that are shown and have a title. A window manager's frames have none.
    void list_titled(xcb_window_t parent, std::vector<std::pair<xcb_window_t, std::string>>& found) const {
        const auto tree = ask(xcb_query_tree, xcb_query_tree_reply, parent);
        if (!tree) return;
        for (const xcb_window_t child : std::span(xcb_query_tree_children(tree.get()), tree->children_len)) {
            if (!is_shown(child)) continue;
            const std::string title = title_of(child);
            const std::size_t before = found.size();
            list_titled(child, found);
            if (found.size() == before && !title.empty()) found.emplace_back(child, title);
        }
    }

    xcb_window_t find(const std::string& title) const {
        std::vector<std::pair<xcb_window_t, std::string>> all;
        list_titled(root(), all);
        // The terminal that runs this command may well have the command in its title.
        std::erase_if(all, [](const auto& one) { return one.second.find("--window") != std::string::npos; });
        auto found = all;
        std::erase_if(found, [&](const auto& one) {
            return lower_case(one.second).find(lower_case(title)) == std::string::npos;
        });
        if (std::ranges::any_of(found, [&](const auto& one) { return one.second == title; }))
            std::erase_if(found, [&](const auto& one) { return one.second != title; });
        if (found.size() == 1) return found.front().first;
        std::vector<std::string> titles;
        for (const auto& one : found.empty() ? all : found) titles.push_back(in_quotes(one.second));
        throw InputError(fmt::format("--window: {} {} in its title; the titles are: {}",
                                     found.empty() ? "no window has" : "more than one window has", in_quotes(title),
                                     titles.empty() ? "none" : join(titles)));
    }

    xcb_keycode_t code_of(const std::string& name) const {
        // For the names on the keys themselves, where X11 has others.
        static const std::map<std::string, std::string> kOnKeys = {
            {"enter", "Return"}, {"shift", "Shift_L"}, {"ctrl", "Control_L"}, {"alt", "Alt_L"}};
        const auto usual = kOnKeys.find(lower_case(name));
        const xkb_keysym_t symbol = name.size() == 1
                                        ? xkb_utf32_to_keysym(lower_case(name)[0])
                                        : xkb_keysym_from_name((usual == kOnKeys.end() ? name : usual->second).c_str(),
                                                               XKB_KEYSYM_CASE_INSENSITIVE);
        const std::unique_ptr<xcb_key_symbols_t, void (*)(xcb_key_symbols_t*)> symbols(xcb_key_symbols_alloc(link()),
                                                                                       xcb_key_symbols_free);
        const Owned<xcb_keycode_t> codes(
            symbol == XKB_KEY_NoSymbol ? nullptr : xcb_key_symbols_get_keycode(symbols.get(), symbol));
        if (codes) return *codes;
        throw InputError(fmt::format(
            "--keys: this keyboard has no key {}; names are X11's, such as Left, space, Return, Shift_L or z",
            in_quotes(name)));
    }

private:
    int screen_ = 0;
    std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> link_;
};

/// Memory that the server draws into. It is gone as soon as both have let go of it, however this program ends.
class SharedMemory {
public:
    SharedMemory(const Display& display, std::size_t size)
        : link_(display.link()), id_(xcb_generate_id(link_)), size_(size) {
        const int segment = shmget(IPC_PRIVATE, size, IPC_CREAT | 0600);
        bytes_ = shmat(segment, nullptr, SHM_RDONLY);
        const Owned<xcb_generic_error_t> error(
            xcb_request_check(link_, xcb_shm_attach_checked(link_, id_, segment, 0)));
        shmctl(segment, IPC_RMID, nullptr);
        if (!error) return;
        shmdt(bytes_);
        throw std::runtime_error("cannot share memory with the display; run minolab on the display's own machine");
    }
    ~SharedMemory() {
        xcb_shm_detach(link_, id_);
        shmdt(bytes_);
    }
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;

    xcb_shm_seg_t id() const { return id_; }
    std::size_t size() const { return size_; }
    const void* bytes() const { return bytes_; }

private:
    xcb_connection_t* link_;
    xcb_shm_seg_t id_;
    std::size_t size_;
    void* bytes_ = nullptr;
};

class X11Window final : public Window {
public:
    X11Window(const std::string& title, const Keys& keys) : root_(display_.root()) {
        for (const auto& [input, name] : keys) codes_[input] = display_.code_of(name);
        window_ = display_.find(title);
        const auto geometry = display_.ask(xcb_get_geometry, xcb_get_geometry_reply, window_);
        if (geometry && geometry->depth != 24 && geometry->depth != 32)
            throw InputError(fmt::format("the window has {} bits of colour, and screen needs 24", geometry->depth));
        // Without a window manager there may be no focus at all, and nobody to take it from.
        if (const xcb_window_t focus = focused(); focus == XCB_NONE || focus == root_)
            xcb_set_input_focus(display_.link(), XCB_INPUT_FOCUS_POINTER_ROOT, window_, XCB_CURRENT_TIME);
    }

    State state() override {
        for (xcb_window_t at = focused(); at != XCB_NONE && at != root_;) {
            if (at == window_) return State::Focused;
            const auto tree = display_.ask(xcb_query_tree, xcb_query_tree_reply, at);
            at = tree ? tree->parent : XCB_NONE;
        }
        return area().size() > 0 ? State::Unfocused : State::Closed;
    }

    Rect area() override { return size_of(window_); }

    bool capture(const Rect& part, vision::Picture& picture) override {
        const auto corner =
            display_.ask(xcb_translate_coordinates, xcb_translate_coordinates_reply, root_, window_, 0, 0);
        if (!corner) return false;
        const Rect screen = size_of(root_);
        const Rect seen = part.within(area()).within({corner->dst_x, corner->dst_y, screen.width, screen.height});
        const std::size_t bytes = seen.size() * sizeof(vision::Pixel);
        if (bytes == 0) return false;
        if (!memory_ || memory_->size() < bytes) memory_.emplace(display_, bytes);
        const auto image = display_.ask(xcb_shm_get_image, xcb_shm_get_image_reply, window_, seen.x, seen.y, seen.width,
                                        seen.height, ~0U, XCB_IMAGE_FORMAT_Z_PIXMAP, memory_->id(), 0);
        if (!image) return false;
        picture.area = seen;
        picture.pixels.resize(seen.size());
        std::memcpy(picture.pixels.data(), memory_->bytes(), bytes);
        return true;
    }

    /// The release goes out with the press, and the server keeps it waiting: not even a kill leaves the key down.
    bool tap(Input input, double seconds) override {
        if (state() != State::Focused) return false;
        const auto send = [&](std::uint8_t event, int delay) {
            xcb_test_fake_input(display_.link(), event, codes_.at(input), delay, XCB_NONE, 0, 0, 0);
        };
        send(XCB_KEY_PRESS, 0);
        send(XCB_KEY_RELEASE, vision::rounded(1000 * seconds));
        display_.ask(xcb_get_input_focus, xcb_get_input_focus_reply);
        return true;
    }

    double now() override { return seconds_since(opened_); }
    void sleep(double seconds) override { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

private:
    Rect size_of(xcb_window_t window) const {
        const auto geometry = display_.ask(xcb_get_geometry, xcb_get_geometry_reply, window);
        return geometry ? Rect{0, 0, geometry->width, geometry->height} : Rect{};
    }

    /// Where keys would go now.
    xcb_window_t focused() const {
        const auto focus = display_.ask(xcb_get_input_focus, xcb_get_input_focus_reply);
        if (!focus) return XCB_NONE;
        if (focus->focus != XCB_INPUT_FOCUS_POINTER_ROOT && focus->focus != root_) return focus->focus;
        for (xcb_window_t at = root_;;) {
            const auto pointer = display_.ask(xcb_query_pointer, xcb_query_pointer_reply, at);
            if (!pointer || pointer->child == XCB_NONE) return at;
            at = pointer->child;
        }
    }

    Display display_;
    xcb_window_t root_;
    xcb_window_t window_ = XCB_NONE;
    std::map<Input, xcb_keycode_t> codes_;
    std::optional<SharedMemory> memory_;
    Clock::time_point opened_ = Clock::now();
};

}  // namespace

std::unique_ptr<Window> open_x11_window(const std::string& title, const Keys& keys) {
    return std::make_unique<X11Window>(title, keys);
}

}  // namespace minolab::screen

#else

std::unique_ptr<minolab::screen::Window> minolab::screen::open_x11_window(const std::string& /*title*/,
                                                                          const Keys& /*keys*/) {
    throw InputError(
        "this minolab was built without X11; install libxcb-shm0-dev, libxcb-xtest0-dev, libxcb-keysyms1-dev and "
        "libxkbcommon-dev, and build it again");
}

#endif
