#include "experiments/live/watch/viewer.hpp"

#include <fmt/format.h>

namespace minolab::watch {

void Viewer::press(Key key) {
    constexpr int kLongestLag = 1000;
    if (key >= 'A' && key <= 'Z') key += 'a' - 'A';
    if (std::exchange(shows_help_, false) && key != 'q') return;
    switch (key) {
        case 'q': has_quit_ = true; break;
        case 'h':
        case '?': shows_help_ = true; break;
        case 'p':
            settings_.is_paused = !settings_.is_paused;
            steps_owed_ = 0;
            break;
        case '.':
            settings_.is_paused = true;
            ++steps_owed_;
            break;
        case '=':
        case '+': settings_.speed = std::min(settings_.speed * 2, kFastest); break;
        case '-': settings_.speed = std::max(settings_.speed / 2, kSlowest); break;
        case '[': settings_.lag = std::max(settings_.lag - 1, 0); break;
        case ']': settings_.lag = std::min(settings_.lag + 1, kLongestLag); break;
        default: settings_.is_paused = settings_.is_paused || show_.seeks(key); show_.press(key);
    }
}

void Viewer::pass(double seconds, Clock::time_point deadline) {
    if (shows_help_) return;
    if (settings_.is_paused) return take_steps(deadline);
    const double speed = show_.is_manned() ? std::min(settings_.speed, 1.0) : settings_.speed;
    frames_owed_ += seconds * speed * Timing::kFramesPerSecond;
    while (frames_owed_ >= 1) {
        --frames_owed_;
        // Time that was lost is not made up, or the game would leap after each long thought.
        if (show_.pass_frame(settings_.lag, deadline) == Beat::Stalled || Clock::now() > deadline) frames_owed_ = 0;
    }
}

/// A step runs to the next input. In a person's hands, where none may come, it is as long as a bot's.
void Viewer::take_steps(Clock::time_point deadline) {
    for (int frames = 1; steps_owed_ > 0; ++frames) {
        const Beat beat = show_.pass_frame(settings_.lag, deadline);
        if (beat == Beat::Stalled) return;
        if (beat == Beat::Quiet && (!show_.is_manned() || frames < settings_.lag)) continue;
        --steps_owed_;
        frames = 0;
    }
}

Scene Viewer::scene() const {
    Scene scene = show_.scene();
    scene.shows_help = shows_help_;
    scene.status =
        fmt::format("{}speed {:g}x  lag {}", settings_.is_paused ? "PAUSED  " : "", settings_.speed, settings_.lag);
    scene.keys.insert(scene.keys.end(), {{"p", "pause, or go on"},
                                         {".", "a single input"},
                                         {"+ -", "twice, half the speed"},
                                         {"] [", "a frame more, less lag"},
                                         {"q", "quit"}});
    return scene;
}

}  // namespace minolab::watch
