#pragma once

#include "model/message.h"

/// From a body to what the viewer shows. Nothing here throws, or touches a widget or anything shared.
namespace busbar::ui::body {

enum class Format { Json, Xml, Amqp, Text, Hex };
QString formatName(Format format);

Format formatByStart(QStringView text); ///< Json, Xml or Text, by the first character.

/// A body as it was sent, or what was packed inside the layer before.
struct Layer {
    QString name; ///< `As sent`, `Unzipped`
    QByteArray bytes;
    std::vector<Format> formats; ///< Those that can show it, the best first. Hex is always one.
};

struct Reading {
    std::vector<Layer> layers; ///< From the outside in; never empty.
    QString problem;           ///< Why the last layer, which looks packed, was not opened.
};

/// Opens gzip, .NET binary XML and Connxio wrappers, in whatever order they were applied.
Reading read(const Body& body);
Reading read(const QString& name, const QByteArray& content);

struct Print {
    QByteArray text; ///< UTF-8
    bool isCut = false;

    /// Too long to wrap to the viewer's width in time. Its very long lines have been broken instead.
    bool isLong = false;
};

Print print(const Layer& layer, Format format);

QString textOf(QByteArrayView bytes); ///< UTF-8, unless a byte-order mark says otherwise. Empty if it is not text.

/// The start of the body on one line.
QString preview(const Body& body);

/// Whether it survives a text editor: UTF-8 without NUL.
bool isPlainText(QByteArrayView bytes);

} // namespace busbar::ui::body
