#pragma once

#include "ui/shell/remotes/keychain.h"

#include <QHash>

namespace busbar::test {

/// Keeps tests away from the keychain of whoever runs them.
class MemoryKeychain : public ui::Keychain {
public:
    QHash<QString, QString> secrets;
    bool present = true;

    void read(const QString& key, Reply<QString> reply) override
    {
        reply(present && secrets.contains(key) ? Result(secrets.value(key)) : failure());
    }

    void write(const QString& key, const QString& secret, Reply<> reply) override
    {
        if (present) {
            secrets.insert(key, secret);
        }
        reply(present ? Result(Done()) : failure());
    }

    void remove(const QString& key, Reply<> reply) override
    {
        secrets.remove(key);
        reply(Done());
    }

private:
    static Error failure() { return {ErrorKind::Storage, "No keychain service available"}; }
};

} // namespace busbar::test
