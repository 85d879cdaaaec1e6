#pragma once

#include "model/result.h"

namespace busbar::ui {

/// Replaces the file with what `contents` returns, all or nothing. Both run on another thread.
void saveInBackground(const QString& path, std::function<QByteArray()> contents, Reply<> reply);

} // namespace busbar::ui
