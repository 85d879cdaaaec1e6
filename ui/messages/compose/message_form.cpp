#include "ui/messages/compose/message_form.h"

#include "model/amqp_writer.h"
#include "model/background.h"
#include "ui/messages/details/body_editor.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/message_fields_editor.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/property_table.h"

#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <QThreadPool>
#include <QToolButton>

namespace busbar::ui {
namespace {

constexpr qsizetype largestEditedBody = 256 * 1024;

/// Nothing for an empty field.
template <typename T>
std::optional<T> readField(const QLineEdit* field, T (*parse)(const QString&))
{
    const QString text = field->text().trimmed();
    try {
        return text.isEmpty() ? std::nullopt : std::optional(parse(text));
    } catch (const Error& error) {
        throw error.within(field->accessibleName());
    }
}

bool isStringValue(const Body& body)
{
    return body.kind() == Body::Kind::Value && amqp::Reader(body.sections().view()).next().isText();
}

bool isEditable(const Body& body)
{
    return body.sections().size() <= largestEditedBody && (body.kind() == Body::Kind::Data || isStringValue(body)) &&
           body::isPlainText(body.content());
}

} // namespace

MessageForm::MessageForm(QWidget* parent)
    : QWidget(parent), m_text(new BodyEditor), m_attachment(new EmptyState("paperclip")), m_bodies(new QStackedWidget),
      m_fields(new MessageFieldsEditor(textFields, {"messageId", "subject", "contentType"})),
      m_timeToLive(named(new QLineEdit, "timeToLive", tr("Time to live"))),
      m_schedule(named(new QLineEdit, "schedule", tr("Schedule"))), m_properties(new PropertyTable)
{
    auto* layout = tightLayout<QHBoxLayout>(this);
    layout->setSpacing(18);
    layout->addWidget(makeBodyPane(), 1);
    layout->addWidget(makeFields(), 1);

    connect(m_text, &QsciScintilla::textChanged, this, &MessageForm::edited);
    connect(m_fields, &MessageFieldsEditor::edited, this, &MessageForm::edited);
    connect(m_timeToLive, &QLineEdit::textEdited, this, &MessageForm::edited);
    connect(m_schedule, &QLineEdit::textEdited, this, &MessageForm::edited);
    connect(m_properties, &PropertyTable::edited, this, &MessageForm::edited);
    connect(this, &MessageForm::edited, this, [this] { m_edited = true; });
}

QWidget* MessageForm::makeBodyPane()
{
    m_text->setPlaceholderText(tr("Text, JSON or XML; sent as UTF-8"));
    m_attachment->setObjectName("attachment");
    QPushButton* type = m_attachment->addButton(tr("Type a body instead"));
    type->setObjectName("typeBody");
    type->setAutoDefault(false);
    connect(type, &QPushButton::clicked, this, [this] { replaceBody({}); });
    m_bodies->addWidget(m_text);
    m_bodies->addWidget(m_attachment);

    QToolButton* file = textButton("paperclip", tr("From a file…"), tr("Take the body from a file, byte for byte"));
    file->setObjectName("bodyFromFile");
    connect(file, &QToolButton::clicked, this, [this] {
        chooseFileToOpen(this, tr("Take the body from a file"), {}, [this](const QString& path) { replaceBody(path); });
    });

    auto* pane = new QWidget;
    auto* layout = tightLayout<QVBoxLayout>(pane);
    layout->setSpacing(6);
    layout->addWidget(headingLabel(tr("Body")));
    layout->addWidget(m_bodies, 1);
    layout->addWidget(file);
    return pane;
}

QWidget* MessageForm::makeFields()
{
    m_fields->findChild<QLineEdit*>("messageId")->setPlaceholderText(tr("generated if left empty"));
    m_fields->findChild<QLineEdit*>("contentType")->setPlaceholderText(tr("such as application/json"));
    m_timeToLive->setPlaceholderText(tr("such as 30 s or 14 d"));
    m_schedule->setPlaceholderText(tr("such as 5 min or 2030-01-31T09:00Z"));
    m_fields->addRow(tr("Time to live"), m_timeToLive);
    m_fields->addRow(tr("Schedule"), m_schedule);
    m_properties->setMinimumHeight(5 * (fontMetrics().height() + 10));
    m_properties->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);

    auto* pane = new QWidget;
    auto* layout = tightLayout<QVBoxLayout>(pane);
    layout->setSpacing(6);
    layout->addWidget(headingLabel(tr("System properties")));
    layout->addWidget(m_fields);
    layout->addWidget(headingLabel(tr("Properties")));
    layout->addWidget(m_properties, 1);
    return scrolling(pane);
}

void MessageForm::setDraft(const MessageDraft& draft)
{
    const Message& message = draft.message;
    m_fields->setMessage(message);
    m_timeToLive->setText(message.timeToLive ? formatDuration(*message.timeToLive) : QString());
    m_schedule->setText(draft.schedule);
    m_properties->setProperties(message.properties);
    m_givenBody = message.body;
    m_bodyFile = draft.bodyFile;

    const bool editable = isEditable(m_givenBody);
    m_text->setUtf8Text(editable ? m_givenBody.content() : QByteArray());
    if (editable && m_bodyFile.isEmpty()) {
        m_bodies->setCurrentWidget(m_text);
    } else {
        showAttachment();
    }
    m_edited = false;
}

void MessageForm::replaceBody(const QString& file)
{
    m_bodyFile = file;
    if (file.isEmpty()) {
        m_bodies->setCurrentWidget(m_text);
        startTyping();
    } else {
        showAttachment();
    }
    emit edited();
}

void MessageForm::showAttachment()
{
    if (m_bodyFile.isEmpty()) {
        m_attachment->setText(tr("Kept byte for byte"), tr("This body is not text, or too long to edit here."));
    } else {
        const QFileInfo file(m_bodyFile);
        m_attachment->setText(file.fileName(),
                              tr("%1, read each time you send, and sent byte for byte.").arg(formatSize(file.size())));
    }
    m_bodies->setCurrentWidget(m_attachment);
}

void MessageForm::reveal(const QString& fieldKey)
{
    m_fields->reveal(fieldKey);
}

void MessageForm::hideSchedule()
{
    m_fields->findChild<QFormLayout*>()->setRowVisible(m_schedule, false);
}

void MessageForm::startTyping()
{
    m_text->setFocus();
}

Body MessageForm::body() const
{
    if (!m_bodyFile.isEmpty()) {
        return {};
    }
    const QByteArray text = m_text->utf8Text();
    if (m_bodies->currentWidget() == m_attachment || (!text.isEmpty() && text == m_givenBody.content())) {
        return m_givenBody;
    }
    return isStringValue(m_givenBody)
               ? Body::fromSections(amqp::Writer().described(amqp::descriptor::Value).utf8(text).take())
               : Body::fromData(text);
}

MessageDraft MessageForm::draft() const
{
    Message message = m_fields->message();
    message.timeToLive = readField(m_timeToLive, parseDuration);
    message.scheduledEnqueueTime = readField(m_schedule, parseSchedule);
    message.properties = m_properties->properties();
    message.body = body();
    return {message, m_schedule->text().trimmed(), m_bodyFile};
}

void MessageForm::build(const Reply<Message>& reply)
{
    try {
        const auto work = [draft = draft()] {
            Message message = draft.message;
            if (!draft.bodyFile.isEmpty()) {
                message.body = readBodyFile(draft.bodyFile);
            }
            return message;
        };
        computeInBackground<Message>(*QThreadPool::globalInstance(), this, work, reply);
    } catch (const Error& error) {
        reply(error);
    }
}

} // namespace busbar::ui
