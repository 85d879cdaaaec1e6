#include "model/time.h"

#include "model/error.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTimeZone>

#include <cmath>

namespace busbar {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::days daysInNever = std::chrono::floor<std::chrono::days>(never);

struct Unit {
    const char* symbol;
    Duration length;
};

/// In the order of the captures of both duration patterns.
constexpr std::array units{Unit{"d", 24h}, Unit{"h", 1h}, Unit{"min", 1min}, Unit{"s", 1s}, Unit{"ms", 1ms}};

Duration sumOfUnits(const QRegularExpressionMatch& match)
{
    double milliseconds = 0;
    for (int capture = 1; const Unit& unit : units) {
        milliseconds += match.captured(capture++).toDouble() * static_cast<double>(unit.length.count());
    }
    return milliseconds >= static_cast<double>(Duration(daysInNever).count()) ? never
                                                                              : Duration(std::llround(milliseconds));
}

QRegularExpression durationPattern(QString pattern)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern.replace('#', R"((\d+(?:\.\d+)?))")),
                              QRegularExpression::CaseInsensitiveOption);
}

} // namespace

Time wallTime()
{
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

Duration parseDuration(const QString& text)
{
    static const QRegularExpression iso = durationPattern("P(?:0+Y)?(?:0+M)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?");
    static const QRegularExpression spoken =
        durationPattern("(?:# *d(?:ays?)? *)?(?:# *h(?:ours?)? *)?(?:# *m(?:in(?:ute)?s?)? *)?"
                        "(?:# *s(?:ec(?:ond)?s?)? *)?(?:# *ms)?");

    const QString trimmed = text.trimmed();
    if (trimmed.compare(u"never", Qt::CaseInsensitive) == 0) {
        return never;
    }
    for (const QRegularExpression* pattern : {&iso, &spoken}) {
        if (const auto match = pattern->match(trimmed); match.lastCapturedIndex() > 0) {
            return sumOfUnits(match);
        }
    }
    if (trimmed.contains(':') && !trimmed.startsWith('-')) {
        const auto span = std::chrono::floor<Duration>(parseTimeSpan(trimmed));
        return span >= daysInNever ? never : span;
    }
    throw Error(ErrorKind::InvalidArgument,
                QString("'%1' is not a duration. Write it like 30 s, 5 min, 14 d, never or PT30S.").arg(text));
}

QString formatDuration(Duration duration)
{
    if (duration >= daysInNever) {
        return "never";
    }
    QStringList parts;
    for (const Unit& unit : units) {
        if (const auto count = duration / unit.length; count != 0) {
            parts << QString::number(count) + ' ' + unit.symbol;
        }
        duration %= unit.length;
    }
    return parts.isEmpty() ? "0 s" : parts.join(' ');
}

QString isoDuration(Duration duration)
{
    if (duration >= daysInNever) {
        return "P10675199DT2H48M5.4775807S";
    }
    const auto part = [](qint64 count, char unit) { return count == 0 ? QString() : QString::number(count) + unit; };
    const QString days = part(duration / 24h, 'D');
    QString time = part(duration % 24h / 1h, 'H') + part(duration % 1h / 1min, 'M');
    if (duration % 1min != 0ms || duration == 0ms) {
        time += QString::number(std::chrono::duration<double>(duration % 1min).count()) + 'S';
    }
    return 'P' + days + (time.isEmpty() ? time : 'T' + time);
}

Ticks parseTimeSpan(const QString& text)
{
    static const QRegularExpression pattern(
        R"(\A\s*(-)?(?:(\d{1,8})|(?:(\d{1,8})[.:])??(\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d{1,7}))?)?)\s*\z)");
    const auto match = pattern.match(text);
    const auto number = [&](int capture) { return match.captured(capture).toLongLong(); };
    const std::chrono::days days(number(2) + number(3));
    const Ticks time = std::chrono::hours(number(4)) + std::chrono::minutes(number(5)) +
                       std::chrono::seconds(number(6)) + Ticks(match.captured(7).leftJustified(7, '0').toLongLong());
    if (!match.hasMatch() || number(4) > 23 || number(5) > 59 || number(6) > 59 || days > daysInNever ||
        time > Ticks::max() - days) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("'%1' is not a time span. Write it like 00:00:30 or 1.12:00:00.").arg(text));
    }
    return match.capturedLength(1) > 0 ? -(days + time) : days + time;
}

QString formatTimeSpan(Ticks span)
{
    const auto digits = [](qint64 number, int width) { return QString("%1").arg(qAbs(number), width, 10, QChar('0')); };
    QString text = span < Ticks::zero() ? "-" : "";
    if (span / 24h != 0) {
        text += digits(span / 24h, 1) + '.';
    }
    text += digits(span % 24h / 1h, 2) + ':' + digits(span % 1h / 1min, 2) + ':' + digits(span % 1min / 1s, 2);
    if (const Ticks fraction = span % 1s; fraction != Ticks::zero()) {
        text += '.' + digits(fraction.count(), 7);
    }
    return text;
}

Time parseTime(const QString& text)
{
    QDateTime time = QDateTime::fromString(text.trimmed(), Qt::ISODateWithMs);
    if (time.timeSpec() == Qt::LocalTime) {
        time.setTimeZone(QTimeZone::utc());
    }
    if (!time.isValid()) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("'%1' is not a time. Write it like 2030-01-31T08:00:00Z.").arg(text));
    }
    return Time(Duration(time.toMSecsSinceEpoch()));
}

QString isoTime(Time time)
{
    const qint64 milliseconds = std::clamp(time, earliestTime, latestTime).time_since_epoch().count();
    return QDateTime::fromMSecsSinceEpoch(milliseconds, QTimeZone::utc())
        .toString(milliseconds % 1000 == 0 ? u"yyyy-MM-ddTHH:mm:ss'Z'" : u"yyyy-MM-ddTHH:mm:ss.zzz'Z'");
}

} // namespace busbar
