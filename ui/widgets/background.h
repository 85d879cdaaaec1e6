#pragma once

#include "model/result.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace busbar::ui {

/// Runs `work` on a pool thread, and answers on the window's thread with what it returns or the Error it throws.
template <typename T>
void inBackground(std::function<T()> work, Reply<T> reply)
{
    QThreadPool::globalInstance()->start([work = std::move(work), reply = std::move(reply)] {
        const auto answer = [&reply](Result<T> result) {
            QMetaObject::invokeMethod(QCoreApplication::instance(),
                                      [reply, result = std::move(result)] { reply(result); });
        };
        try {
            answer(work());
        } catch (const Error& error) {
            answer(error);
        }
    });
}

/// Replaces the file with what `contents` returns, all or nothing. Both run on a pool thread.
void saveInBackground(const QString& path, std::function<QByteArray()> contents, Reply<> reply);

} // namespace busbar::ui
