#pragma once

namespace busbar::client {

/// Finding messages and acting on them, without being their receiver.
class MessageTools {
public:
    virtual ~MessageTools() = default;
};

} // namespace busbar::client
