#include "ui/messages/details/body_view.h"

#include "ui/messages/details/body_editor.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/save_file.h"

#include <QComboBox>
#include <QToolButton>

namespace busbar::ui {
namespace {

constexpr qsizetype largestCopy = 4 * 1024 * 1024;

/// A start is never well formed and cannot be unpacked, so only its first character tells its format.
body::Reading readStart(const Body& start)
{
    body::Layer layer{{}, start.content(), {body::Format::Hex}};
    if (const QString text = body::textOf(layer.bytes); !text.isEmpty()) {
        layer.formats = {body::formatByStart(text), body::Format::Text, body::Format::Hex};
        layer.formats.erase(std::ranges::unique(layer.formats).begin(), layer.formats.end());
    }
    return {{layer}};
}

} // namespace

BodyView::BodyView(const QString& title, QWidget* parent)
    : QWidget(parent), m_layers(named(new QComboBox, "bodyLayer", tr("Layer of the body"))),
      m_formats(named(new QComboBox, "bodyFormat", tr("Format of the body"))), m_facts(plainLabel({}, State::Muted)),
      m_copy(iconButton("copy", tr("Copy the text, without the viewer's layout"))),
      m_save(iconButton("save", tr("Save these bytes to a file"))), m_bar(makeBar(title)), m_notice(new Banner),
      m_text(new BodyEditor)
{
    m_notice->setObjectName("bodyNotice");
    m_text->setReadOnly(true);
    m_text->setFrameShape(QFrame::NoFrame);

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_bar);
    layout->addWidget(separatorLine());
    layout->addWidget(m_notice);
    layout->addWidget(m_text, 1);

    connect(m_layers, &QComboBox::activated, this, [this] {
        showLayer();
        showFormat();
    });
    connect(m_formats, &QComboBox::activated, this, &BodyView::showFormat);
    connect(m_copy, &QToolButton::clicked, this, [this] {
        const bool isText = std::ranges::count(layer().formats, body::Format::Text) > 0;
        copyWithFeedback(isText ? body::textOf(layer().bytes) : m_text->text(), m_copy);
    });
    connect(m_save, &QToolButton::clicked, this, [this] {
        if (m_wholeSize) {
            emit wholeRequestedToSave();
        } else {
            save([bytes = layer().bytes] { return bytes; });
        }
    });
    showNothing({});
}

QWidget* BodyView::makeBar(const QString& title)
{
    m_facts->setObjectName("bodyFacts");
    m_facts->setMinimumWidth(1);
    m_copy->setObjectName("copyBody");
    m_save->setObjectName("saveBody");

    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 0, 6, 0);
    row->addWidget(plainLabel(title));
    for (QComboBox* choice : {m_layers, m_formats}) {
        choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        row->addWidget(choice);
    }
    row->addWidget(m_facts, 1);
    row->addWidget(m_copy);
    row->addWidget(m_save);
    return bar;
}

void BodyView::setBarHeight(int height)
{
    m_bar->setFixedHeight(height);
}

void BodyView::setBody(const Body& body, const QString& fileName)
{
    m_body = body;
    m_wholeSize.reset();
    m_fileName = fileName;
    m_text->setPlaceholderText(tr("It is empty."));
    decode([body] { return body::read(body); });
}

void BodyView::setStart(const Body& start, qint64 wholeSize)
{
    m_body = start;
    m_wholeSize = wholeSize;
    decode([start] { return readStart(start); });
    m_notice->showMessage(State::Info, tr("Only the start has been read, so nothing is unpacked."));
    m_notice->offer(tr("Read it all"), [this] { emit wholeRequested(); });
}

void BodyView::showReading()
{
    m_notice->showMessage(State::Info, tr("Reading %1…").arg(formatSize(m_wholeSize.value_or(0))));
}

void BodyView::addContent(const QString& name, const QByteArray& content)
{
    decode([body = m_body, name, content] {
        const body::Reading outer = body::read(body);
        body::Reading reading = body::read(name, content);
        reading.layers.insert(reading.layers.begin(), outer.layers.begin(), outer.layers.end());
        return reading;
    });
}

void BodyView::showNothing(const QString& why)
{
    m_job.cancel();
    m_notice->dismiss();
    m_text->setPlaceholderText(why);
    m_text->setUtf8Text({});
    m_facts->clear();
    m_layers->hide();
    m_bar->setEnabled(false);
}

void BodyView::showProblem(const Error& error)
{
    m_notice->showMessage(State::Warning, error.message());
}

void BodyView::decode(std::function<body::Reading()> read)
{
    const auto work = [read = std::move(read)] {
        body::Reading reading = read();
        body::Print print = body::print(reading.layers.back(), reading.layers.back().formats.front());
        return std::pair(std::move(reading), std::move(print));
    };
    m_notice->dismiss();
    m_job.start(work, [this](const std::pair<body::Reading, body::Print>& decoded) {
        m_reading = decoded.first;
        m_layers->clear();
        for (const body::Layer& layer : m_reading.layers) {
            m_layers->addItem(layer.name);
        }
        m_layers->setCurrentIndex(m_layers->count() - 1);
        m_layers->setVisible(m_layers->count() > 1);
        m_bar->setEnabled(true);
        if (!m_reading.problem.isEmpty()) {
            m_notice->showMessage(State::Warning, m_reading.problem);
        }
        showLayer();
        showPrint(decoded.second);
    });
}

const body::Layer& BodyView::layer() const
{
    return m_reading.layers.at(m_layers->currentIndex());
}

body::Format BodyView::format() const
{
    return layer().formats.at(m_formats->currentIndex());
}

void BodyView::showLayer()
{
    m_formats->clear();
    for (const body::Format format : layer().formats) {
        m_formats->addItem(body::formatName(format));
    }
    m_copy->setEnabled(!m_wholeSize && layer().bytes.size() <= largestCopy);
}

void BodyView::showFormat()
{
    m_job.start([layer = layer(), format = format()] { return body::print(layer, format); },
                [this](const body::Print& print) { showPrint(print); });
}

void BodyView::showPrint(const body::Print& print)
{
    QStringList facts{formatSize(m_wholeSize.value_or(layer().bytes.size()))};
    if (m_layers->currentIndex() == 0 && m_body.kind() != Body::Kind::Data) {
        facts.append(m_body.kind() == Body::Kind::Value ? tr("value section") : tr("sequence section"));
    }
    if (print.isCut || m_wholeSize) {
        facts.append(tr("start shown; save it for the rest"));
    }
    m_facts->setText(facts.join(" · "));
    m_text->setUtf8Text({});
    m_text->setFormat(format());
    const bool wraps = !print.isLong && format() != body::Format::Hex;
    m_text->setWrapMode(wraps ? QsciScintilla::WrapWord : QsciScintilla::WrapNone);
    m_text->setUtf8Text(print.text);
}

void BodyView::saveAsSent()
{
    save([body = m_body] { return body.content(); });
}

void BodyView::save(std::function<QByteArray()> bytes)
{
    const Reply<> report(this, [this](const Result<>& result) {
        if (!result.ok()) {
            m_notice->showError(result.error());
        }
    });
    chooseFileToSave(this, tr("Save to a file"), m_fileName, [report, bytes = std::move(bytes)](const QString& path) {
        saveInBackground(path, bytes, report);
    });
}

} // namespace busbar::ui
