#pragma once

#include <QtGlobal>

namespace busbar::test {

/// Whether this build runs under a sanitizer, which reserves terabytes of addresses and multiplies the memory in use.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

} // namespace busbar::test
