#include "ui/messages/message_details.h"

#include "ui/messages/body_editor.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/property_model.h"
#include "ui/widgets/property_table.h"
#include "ui/widgets/save_file.h"

#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace busbar::ui {

MessageDetails::MessageDetails(QWidget* parent)
    : QWidget(parent), m_notice(new Banner), m_bodyFacts(plainLabel({}, State::Muted)), m_body(new BodyEditor),
      m_tabs(named(new QTabWidget, "propertyTabs", tr("Kinds of property"))),
      m_properties(new PropertyTable(PropertyTable::Mode::ReadOnly)),
      m_system(new PropertyTable(PropertyTable::Mode::ReadOnly))
{
    m_notice->setObjectName("messageNotice");
    named(m_system, "systemProperties", tr("System properties"));
    for (PropertyTable* table : {m_properties, m_system}) {
        table->setFrameShape(QFrame::NoFrame);
        table->setColumnWidth(PropertyModel::Name, fontMetrics().horizontalAdvance("DeadLetterErrorDescription") + 18);
    }
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(m_properties, tr("Properties"));
    m_tabs->addTab(m_system, tr("System"));

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(makeBodyPane());
    splitter->addWidget(m_tabs);
    splitter->setSizes({1120, 1000});
    rememberLayout(splitter, "messageDetails");

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_notice);
    layout->addWidget(splitter, 1);
}

QWidget* MessageDetails::makeBodyPane()
{
    m_body->setReadOnly(true);
    m_body->setFrameShape(QFrame::NoFrame);
    m_body->setPlaceholderText(tr("The body is empty."));
    m_bodyFacts->setMinimumWidth(1);

    QToolButton* copy = iconButton("copy", tr("Copy the body as it was sent"));
    QToolButton* save = iconButton("save", tr("Save the body to a file"));
    save->setObjectName("saveBody");
    connect(copy, &QToolButton::clicked, this,
            [this, copy] { copyWithFeedback(QString::fromUtf8(m_shown->message.body.content()), copy); });
    connect(save, &QToolButton::clicked, this, &MessageDetails::saveBody);

    auto* bar = new QWidget;
    bar->setFixedHeight(m_tabs->tabBar()->sizeHint().height() - 1);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 0, 6, 0);
    row->addWidget(plainLabel(tr("Body")));
    row->addWidget(m_bodyFacts, 1);
    row->addWidget(copy);
    row->addWidget(save);

    auto* pane = new QWidget;
    auto* layout = tightLayout<QVBoxLayout>(pane);
    layout->addWidget(bar);
    layout->addWidget(separatorLine());
    layout->addWidget(m_body, 1);
    return pane;
}

void MessageDetails::setMessage(const ReceivedMessage& received)
{
    const std::optional<ReceivedMessage> before = std::exchange(m_shown, received);
    const Message& message = received.message;
    setEnabled(true);
    const bool isOther = !before || before->stamp.sequenceNumber != received.stamp.sequenceNumber ||
                         before->stamp.enqueuedTime != received.stamp.enqueuedTime;
    if (isOther) {
        showBody(message.body);
        showReason(message);
        m_gone = false;
    }
    if (isOther || before->message.properties != message.properties) {
        m_properties->setProperties(message.properties);
        m_tabs->setTabText(0, tr("Properties  %1").arg(message.properties.size()));
    }
    if (const Properties system = systemProperties(received); isOther || system != systemProperties(*before)) {
        m_system->setProperties(system);
    }
}

void MessageDetails::clear()
{
    m_shown.reset();
    setEnabled(false);
}

void MessageDetails::markGone()
{
    if (!std::exchange(m_gone, true)) {
        m_notice->showMessage(State::Info, tr("Message %1 is no longer here.").arg(m_shown->stamp.sequenceNumber));
    }
}

void MessageDetails::showBody(const Body& body)
{
    const QByteArray content = body.content();
    const BodyText readable = readableBody(content);
    QStringList facts{readable.format, formatSize(content.size())};
    if (body.kind() != Body::Kind::Data) {
        facts.append(body.kind() == Body::Kind::Value ? tr("AMQP value") : tr("AMQP sequence"));
    }
    if (readable.bytesShown < content.size()) {
        facts.append(tr("first %1 shown").arg(formatSize(readable.bytesShown)));
    }
    m_bodyFacts->setText(content.isEmpty() ? QString() : facts.join(" · "));
    m_body->setWrapMode(readable.format == "Binary" ? QsciScintilla::WrapNone : QsciScintilla::WrapWord);
    m_body->setText(readable.text);
}

void MessageDetails::showReason(const Message& message)
{
    QStringList parts{propertyText(message, deadLetterReasonProperty),
                      propertyText(message, deadLetterDescriptionProperty).simplified().left(400)};
    parts.removeAll(QString());
    if (parts.isEmpty()) {
        m_notice->dismiss();
    } else {
        m_notice->showMessage(State::Warning, parts.join(": "));
    }
}

void MessageDetails::saveBody()
{
    const QString name = QString("message-%1").arg(m_shown->stamp.sequenceNumber);
    chooseFileToSave(this, tr("Save the body"), name, [this, body = m_shown->message.body](const QString& path) {
        saveInBackground(path, [body] { return body.content(); }, {this, [this](const Result<>& result) {
                                                                       if (!result.ok()) {
                                                                           m_notice->showError(result.error());
                                                                       }
                                                                   }});
    });
}

} // namespace busbar::ui
