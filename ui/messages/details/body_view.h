#pragma once

#include "model/error.h"
#include "ui/messages/body/reading.h"
#include "ui/widgets/latest_job.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QToolButton;

namespace busbar::ui {

class Banner;
class BodyEditor;

/// Shows a body's innermost content in its best format, and offers the other layers and formats. It decodes on another
/// thread.
class BodyView : public QWidget {
    Q_OBJECT

public:
    explicit BodyView(const QString& title, QWidget* parent = nullptr);

    void setBody(const Body& body, const QString& fileName); ///< The name to suggest for saving it.

    /// Shows the start of a body that has not been read whole, and offers to read the rest.
    void setStart(const Body& start, qint64 wholeSize);
    void showReading(); ///< The rest is on its way.
    void saveAsSent();  ///< Asks for a file.

    /// Adds content that the body refers to, such as a claim check's blob, as its next layer.
    void addContent(const QString& name, const QByteArray& content);

    void showNothing(const QString& why);
    void showProblem(const Error& error);

    void setBarHeight(int height);

signals:
    void wholeRequested(); ///< This and the next come only after setStart().
    void wholeRequestedToSave();

private:
    QWidget* makeBar(const QString& title);
    void decode(std::function<body::Reading()> read);
    void showLayer();
    void showFormat();
    void showPrint(const body::Print& print);
    void save(std::function<QByteArray()> bytes);
    const body::Layer& layer() const;
    body::Format format() const;

    Body m_body;
    std::optional<qint64> m_wholeSize; ///< Set while m_body is only the start.
    QString m_fileName;
    body::Reading m_reading;
    QComboBox* m_layers;
    QComboBox* m_formats;
    QLabel* m_facts;
    QToolButton* m_copy;
    QToolButton* m_save;
    QWidget* m_bar;
    Banner* m_notice;
    BodyEditor* m_text;
    LatestJob m_job;
};

} // namespace busbar::ui
