// Another program's window, as far as a player needs it. Tests stand a simulated game behind this.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "experiments/live/vision/picture.hpp"
#include "search/game/falling.hpp"

namespace minolab::screen {

/// X11's name of the key for each input. `turn` is kept as Clockwise, whichever way it turns.
using Keys = std::map<Input, std::string>;

/// left=Left,right=Right,turn=Up,drop=space. Throws InputError.
Keys parse_keys(std::string_view text);
std::string keys_text(const Keys& keys);

class Window {
public:
    enum class State : std::uint8_t { Focused, Unfocused, Closed };

    virtual ~Window() = default;

    virtual State state() = 0;
    /// From 0,0.
    virtual vision::Rect area() = 0;
    /// What is on the screen of that part. Returns false if nothing is.
    virtual bool capture(const vision::Rect& part, vision::Picture& picture) = 0;
    /// Presses the key, and releases it after so many seconds. Returns false, having sent nothing, without the focus.
    virtual bool tap(Input input, double seconds) = 0;

    /// In seconds.
    virtual double now() = 0;
    virtual void sleep(double seconds) = 0;
};

/// The one window whose title is, or failing that contains, the text. Throws InputError.
std::unique_ptr<Window> open_x11_window(const std::string& title, const Keys& keys);

}  // namespace minolab::screen
