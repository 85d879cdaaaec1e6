#include "topology/arm/functions.h"

#include <QRegularExpression>

namespace busbar::topology::arm {
namespace {

QString padded(Call& call, const QString& text, qint64 width, QChar fill)
{
    call.budget().spendText(std::max<qint64>(width, 0));
    return text.rightJustified(width, fill);
}

/// .NET's composite format, with `{0}` and `{0:D3}`.
Datum formatText(Call& call)
{
    static const QRegularExpression piece(R"(\{\{|\}\}|\{(\d{1,4})(?::[Dd](\d{1,4}))?\}|[{}]|[^{}]++)");
    QString result;
    for (const QRegularExpressionMatch& match : piece.globalMatch(call.text(call[0]))) {
        call.budget().spend(1);
        const QStringView text = match.capturedView();
        if (const std::size_t index = match.capturedView(1).toUInt() + 1; match.capturedLength(1) > 0) {
            if (index >= call.count()) {
                fail(QString("There is no argument for %1.").arg(text));
            }
            const bool isNumber = call[index].is(Datum::Type::Integer);
            result += padded(call, call.printed(call[index]), isNumber ? match.capturedView(2).toInt() : 0, u'0');
        } else if (text == u"{" || text == u"}") {
            fail("Busbar reads only the placeholders {0} and {0:D3}.");
        } else {
            result += text == u"{{" || text == u"}}" ? text.first(1) : text;
        }
    }
    return result;
}

Datum replaceText(Call& call)
{
    const QString& sought = call.text(call[1]);
    if (sought.isEmpty()) {
        fail("The text to replace is empty.");
    }
    QString text = call.text(call[0]);
    call.payForSearch(text, sought);
    call.budget().spendText(qint64(text.count(sought)) * call.text(call[2]).size());
    return text.replace(sought, call[2].text());
}

Datum splitText(Call& call)
{
    const Datum::List one{call[1]};
    QStringList parts{call.text(call[0])};
    for (const Datum& delimiter : call[1].is(Datum::Type::List) ? call.list(call[1]) : one) {
        const QString& sought = call.text(delimiter);
        if (sought.isEmpty()) {
            continue;
        }
        for (const QString& part : std::exchange(parts, {})) {
            call.payForSearch(part, sought);
            call.budget().spend(part.count(sought));
            parts += part.split(sought);
        }
    }
    return Datum::List(parts.begin(), parts.end());
}

Datum joinTexts(Call& call)
{
    QStringList parts;
    for (const Datum& item : call.list(call[0])) {
        call.budget().spendText(call[1].text().size());
        parts += call.printed(item);
    }
    return parts.join(call[1].text());
}

Datum substring(Call& call)
{
    const QString& text = call.text(call[0]);
    const qint64 start = call[1].integer();
    if (start >= 0 && start <= text.size()) {
        const qint64 length = call.count() > 2 ? call[2].integer() : text.size() - start;
        if (length >= 0 && length <= text.size() - start) {
            return text.sliced(start, length);
        }
    }
    call[0].refuse(QString("The range is outside the text, which has %1 characters.").arg(text.size()));
}

Datum padLeft(Call& call)
{
    const QString fill = call.count() > 2 ? call[2].text() : " ";
    if (fill.size() != 1) {
        fail("The padding must be one character.");
    }
    return padded(call, call.printed(call[0]), call[1].integer(), fill[0]);
}

/// Azure also takes single quotes here, which spares authors an escape.
Datum parseJsonText(Call& call)
{
    QString text = call.text(call[0]);
    call.budget().spend(text.size() / 2); // Each item that it may hold.
    if (!text.contains(u'"')) {
        text.replace(u'\'', u'"');
    }
    return Datum::literal(parseJson(text.toUtf8()), call.budget());
}

Datum startsWith(Call& call)
{
    return call.text(call[0]).startsWith(call.text(call[1]), Qt::CaseInsensitive);
}

Datum endsWith(Call& call)
{
    return call.text(call[0]).endsWith(call.text(call[1]), Qt::CaseInsensitive);
}

constexpr std::array onText{
    Function{"string", 1, 1, [](Call& call) -> Datum { return call.printed(call[0]); }},
    Function{"format", 1, Function::many, formatText},
    Function{"tolower", 1, 1, [](Call& call) -> Datum { return call.text(call[0]).toLower(); }},
    Function{"toupper", 1, 1, [](Call& call) -> Datum { return call.text(call[0]).toUpper(); }},
    Function{"trim", 1, 1, [](Call& call) -> Datum { return call.text(call[0]).trimmed(); }},
    Function{"replace", 3, 3, replaceText},
    Function{"split", 2, 2, splitText},
    Function{"join", 2, 2, joinTexts},
    Function{"substring", 2, 3, substring},
    Function{"padleft", 2, 3, padLeft},
    Function{"startswith", 2, 2, startsWith},
    Function{"endswith", 2, 2, endsWith},
    Function{"json", 1, 1, parseJsonText},
};

} // namespace

std::span<const Function> textFunctions()
{
    return onText;
}

} // namespace busbar::topology::arm
