#pragma once

#include "model/result.h"

#include <memory>

namespace busbar::ui {

/// Where secrets are kept between runs. An error's message names the cause, and never holds the secret.
class Keychain {
public:
    virtual ~Keychain() = default;

    virtual void read(const QString& key, Reply<QString> reply) = 0;
    virtual void write(const QString& key, const QString& secret, Reply<> reply) = 0;
    virtual void remove(const QString& key, Reply<> reply) = 0; ///< Succeeds if there is no such entry.
};

/// The desktop's own. Where there is none, every call fails: nothing falls back to a file.
std::shared_ptr<Keychain> systemKeychain();

} // namespace busbar::ui
