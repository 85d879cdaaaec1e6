#include "ui/messages/compose/message_draft.h"

#include "model/json.h"

#include <QFile>
#include <QRegularExpression>
#include <QSettings>

namespace busbar::ui {
namespace {

constexpr qint64 largestBodyFile = 100 * 1024 * 1024;
constexpr qsizetype largestTemplateBody = 256 * 1024;
constexpr auto templatesKey = "messageTemplates";

QVariantMap storedTemplates()
{
    return QSettings().value(templatesKey).toMap();
}

} // namespace

Message asNew(Message message)
{
    std::erase_if(message.properties, [](const Property& property) { return isDeadLetterProperty(property.name); });
    message.scheduledEnqueueTime.reset();
    return message;
}

Time parseSchedule(const QString& text)
{
    static const QRegularExpression date("^\\d{4}-");
    return text.contains(date) ? parseTime(text) : std::min(wallTime() + parseDuration(text), latestTime);
}

Body readBodyFile(const QString& path)
{
    QFile file(path);
    if (file.size() > largestBodyFile) {
        throw Error(ErrorKind::MessageTooLarge, path + " is larger than the 100 MB that a message can hold.");
    }
    const QByteArray content = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    if (file.error() != QFile::NoError) {
        throw Error(ErrorKind::Storage, QString("Cannot read %1: %2").arg(path, file.errorString()));
    }
    return Body::fromData(content);
}

QStringList templates::names()
{
    QStringList names = storedTemplates().keys();
    names.sort(Qt::CaseInsensitive);
    return names;
}

MessageDraft templates::load(const QString& name)
{
    const QVariantMap stored = storedTemplates().value(name).toMap();
    return {fromJson<Message>(parseJson(stored["message"].toString().toUtf8())), stored["schedule"].toString(),
            stored["bodyFile"].toString()};
}

void templates::save(const QString& name, const MessageDraft& draft)
{
    if (draft.message.body.sections().size() > largestTemplateBody) {
        throw Error(ErrorKind::MessageTooLarge,
                    "A template holds a body of up to 256 KB. Save a larger one to a file, and choose that file.");
    }
    QVariantMap all = storedTemplates();
    all[name] = QVariantMap{{"message", QString::fromUtf8(printJson(toJson(draft.message)))},
                            {"schedule", draft.schedule},
                            {"bodyFile", draft.bodyFile}};
    QSettings().setValue(templatesKey, all);
}

void templates::remove(const QString& name)
{
    QVariantMap all = storedTemplates();
    all.remove(name);
    QSettings().setValue(templatesKey, all);
}

} // namespace busbar::ui
