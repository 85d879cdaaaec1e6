#include "http/rest/header_names.h"

#include <QRegularExpression>

namespace busbar::http::rest {

bool isPropertyHeader(const QByteArray& name)
{
    static const QRegularExpression legal(R"(\A[-!#$%&'*+.^_`|~0-9A-Za-z]+\z)");
    static const QRegularExpression reserved(
        R"(\A(?:accept(?:-charset|-encoding|-language)?|access-control-.*|authorization|brokerproperties|)"
        R"(cache-control|connection|content-(?:encoding|length|type)|(?:set-)?cookie|date|expect|host|http2-settings|)"
        R"(if-(?:match|none-match|modified-since|unmodified-since|range)|keep-alive|origin|pragma|)"
        R"(proxy-(?:authenticate|authorization|connection)|referer|sec-fetch-.*|servicebus.*authorization|te|trailer|)"
        R"(transfer-encoding|upgrade|user-agent|via|x-ms-retrypolicy)\z)",
        QRegularExpression::CaseInsensitiveOption);
    const QString text = QString::fromLatin1(name);
    return legal.match(text).hasMatch() && !reserved.match(text).hasMatch();
}

} // namespace busbar::http::rest
