#pragma once

#include <QString>

/// Hiding credentials in text that is exported, logged or kept in a history.
namespace busbar {

inline constexpr QStringView secretMask = u"***";

/// Whether a header or query parameter of that name is taken to carry a credential.
bool isSecretName(const QString& name);

/// Any text, with a mask for the user and password and the secret query values of each URL in it, and for each
/// connection string's key or signature.
QString maskSecrets(QString text);

/// `Name: value` lines, with a mask for each secret value.
QString maskHeaders(const QString& lines);

} // namespace busbar
