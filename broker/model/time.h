#pragma once

#include <QString>

#include <chrono>

namespace busbar {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

/// .NET's unit of time, in which Azure states time spans and date-time offsets.
using Ticks = std::chrono::duration<qint64, std::ratio<1, 10'000'000>>;

/// .NET's largest time span, which Azure uses for "unlimited".
inline constexpr Duration never = std::chrono::duration_cast<Duration>(Ticks::max());

/// The range of .NET's DateTime: the years 1 to 9999.
inline constexpr Time earliestTime{Duration(-62'135'596'800'000)};
inline constexpr Time latestTime{Duration(253'402'300'799'999)};

Time wallTime();

/// Reads `30 s`, `1 h 30 min`, `14 d`, `never`, ISO 8601 (`PT30S`) or a .NET time span (`00:00:30`).
/// Anything from 10675199 days up is `never`. Throws Error.
Duration parseDuration(const QString& text);
QString formatDuration(Duration duration); ///< `30 s`, `1 h 30 min`, `never`
QString isoDuration(Duration duration);    ///< `PT30S`; `never` as Azure writes it

Ticks parseTimeSpan(const QString& text); ///< `[-][d.]h:m[:s[.fffffff]]` or whole days. Throws Error.
QString formatTimeSpan(Ticks span);

Time parseTime(const QString& text); ///< ISO 8601; UTC when it names no zone. Throws Error.
QString isoTime(Time time);          ///< `2027-01-02T07:45:00.123Z`

} // namespace busbar
