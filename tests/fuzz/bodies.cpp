#include "fuzz/mutations.h"
#include "fuzz/samples.h"
#include "fuzz/subject.h"
#include "model/wrapper.h"
#include "ui/messages/body/printing.h"
#include "ui/messages/body/reading.h"

#include <QScopeGuard>

#define ZLIB_CONST
#include <zlib.h>

namespace busbar::fuzz {
namespace {

namespace body = ui::body;

QByteArray gzipped(const QByteArray& content)
{
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY);
    const auto release = qScopeGuard([&stream] { deflateEnd(&stream); });
    QByteArray packed(static_cast<qsizetype>(deflateBound(&stream, content.size())), Qt::Uninitialized);
    stream.next_in = reinterpret_cast<const Bytef*>(content.constData());
    stream.avail_in = static_cast<uInt>(content.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    return packed.chopped(stream.avail_out);
}

QString withoutBlanks(const QString& text)
{
    return text.simplified().remove(' ');
}

void checkShown(const Body& sent)
{
    require(!body::preview(sent).contains('\n'), "A preview is one line.");
    const body::Reading reading = body::read(sent);
    require(!reading.layers.empty(), "Any body can be shown.");
    for (const body::Layer& layer : reading.layers) {
        for (const body::Format format : layer.formats) {
            require(body::print(layer, format).text.isValidUtf8(), "What is shown is UTF-8.");
        }
    }
}

void checkData(const QByteArray& input)
{
    checkShown(Body::fromData(input));
    const QString text = QString::fromUtf8(input);
    require(withoutBlanks(body::indentJson(text)) == withoutBlanks(text), "Laying out JSON changes only blanks.");
    require(withoutBlanks(body::indentXml(text)) == withoutBlanks(text), "Laying out XML changes only blanks.");
}

/// A checksum would keep mutations out of what is packed.
void checkZipped(const QByteArray& input)
{
    require(body::read("Sent", gzipped(input)).layers.at(1).bytes == input, "Unzipping gives what was zipped.");
}

void checkSections(const QByteArray& input)
{
    checkShown(Body::fromSections(input));
}

} // namespace

Subject bodiesSubject()
{
    const QByteArray json = "{\"a\": [1.10, {}], \"s\": \"x,\\\"{\"}";
    const QByteArray xml = "<?xml version='1.0'?><a b='>'><!-- c --><d>text</d><e/><![CDATA[<]]></a>";
    const QByteArray dotNet =
        QByteArray("@\x06string\x09\x01i\x01u\x08\x01u\x98\x01y\xb6\x02zz\x82\x9b\x01") + '\0' + 'x';
    amqp::Writer map;
    map.described(amqp::descriptor::Value).properties(richMessage().properties);
    amqp::Writer sequence;
    sequence.described(amqp::descriptor::Sequence).list([&] {
        sequence.symbolArray({"a"}).described("x:y").list([] {});
    });
    return {{{checkData,
              {json, xml, dotNet, gzipped(json) + gzipped(xml), QByteArray("\xff\xfe{\0}\0", 6),
               printWrapper({gzipped(dotNet)}, WrapperType::Json), printWrapper({json}, WrapperType::Xml)}},
             {checkZipped, {dotNet}},
             {checkSections,
              {map.take(), sequence.take(), QByteArray(3000, '\x01'), Body::fromData(json).sections().toByteArray()},
              mutateAmqp}},
            {"@\014base64Binary", "\x1f\x8b\x08", "\xef\xbb\xbf", "\xf0\x9f\x9a\x8c", "<!--", "-->", "<![CDATA[", "]]>",
             "</", "/>", "\"body\":", "\xc0\x03\x02", "\xc1\x03\x02", "\xe0\x02\x02\x40"}};
}

} // namespace busbar::fuzz
