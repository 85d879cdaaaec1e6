#include "model/text.h"

#include "model/error.h"

#include <QStringDecoder>

namespace busbar {
namespace {

/// Counts the quoted values of each tag. No value can hold a `<`, so each one starts afresh.
class AttributeCounter {
public:
    void read(QChar next)
    {
        if (next == u'<') {
            *this = {};
            m_inTag = true;
        } else if (!m_quote.isNull()) {
            m_quote = next == m_quote ? QChar() : m_quote;
        } else if (next == u'>' || next == u'!') { // Comments and CDATA have no attributes.
            m_inTag = false;
        } else if (m_inTag && (next == u'"' || next == u'\'')) {
            m_quote = next;
            if (++m_count > maxXmlAttributes) {
                throw Error(ErrorKind::InvalidArgument,
                            QString("An XML element has more than %1 attributes.").arg(maxXmlAttributes));
            }
        }
    }

private:
    bool m_inTag = false;
    QChar m_quote;
    int m_count = 0;
};

} // namespace

QString wellFormed(const QString& text)
{
    return text.isValidUtf16() ? text : QString::fromStdU32String(text.toStdU32String());
}

void checkXmlAttributes(QByteArrayView xml)
{
    constexpr qsizetype slice = 64 * 1024;
    QStringDecoder decoder(QStringDecoder::encodingForData(xml, u'<').value_or(QStringDecoder::Utf8));
    AttributeCounter counter;
    for (qsizetype start = 0; start < xml.size(); start += slice) {
        const QString text = decoder(xml.sliced(start, std::min(slice, xml.size() - start)));
        for (const QChar next : text) {
            counter.read(next);
        }
    }
}

} // namespace busbar
