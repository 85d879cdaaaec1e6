#pragma once

#include "model/json.h"

#include <functional>

/// The parser behind parseJson(), and its limits.
namespace busbar {

inline constexpr std::size_t maxJsonDepth = 200;   ///< Copying and printing a document recurse.
inline constexpr std::size_t maxJsonKeys = 20'000; ///< Of one object, which is searched key by key.
inline constexpr std::size_t maxJsonValues = 10'000'000;

/// Sees a member as its value starts, and may throw Error.
using MemberCheck = std::function<void(const std::string& name, bool isStructured)>;

/// parseJson() for text that must be an object of a certain form. It stops at the first sign that it is not, so a large
/// document of another kind costs nothing.
Json parseJsonObject(QByteArrayView text, const MemberCheck& check);

} // namespace busbar
