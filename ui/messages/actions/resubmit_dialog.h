#pragma once

#include "ui/messages/actions/action_dialog.h"

#include <QTimer>

class QCheckBox;
class QRadioButton;

namespace busbar::client {
class Job;
}

namespace busbar::ui {

class Banner;
class TargetBox;

/// What editing one dead letter and repairing many have in common: the way back, and a forecast of what will happen,
/// which the broker makes in a dry run after each change.
class ResubmitDialog : public FormDialog {
    Q_OBJECT

public:
    ~ResubmitDialog() override;
    Q_DISABLE_COPY_MOVE(ResubmitDialog)

protected:
    ResubmitDialog(client::Namespace& broker, const Address& source, const QString& title, QWidget* parent);

    /// Call it after adding the subclass's own content.
    void addWayBack(const Catalog& catalog);

    /// The selection and the change; the way back is filled in here. Throws Error.
    virtual ActionRequest change() const = 0;
    virtual void showPreviews(const std::vector<ActionPreview>& previews);

    ActionRequest request() const; ///< Throws Error.
    void forecastSoon();
    client::Namespace& broker() const { return m_broker; }
    const Address& source() const { return m_source; }

private:
    bool isTransfer() const { return m_source.subQueue == SubQueue::TransferDeadLetter; }
    void forecast();
    void showForecast(const Result<ActionReport>& result);

    client::Namespace& m_broker;
    Address m_source;
    QRadioButton* m_throughTopic;
    TargetBox* m_onward; ///< A failed transfer was on its way to another entity.
    QCheckBox* m_newId;
    Banner* m_warning;
    Banner* m_forecast;
    std::unique_ptr<client::Job> m_dryRun;
    QTimer m_pause;
};

} // namespace busbar::ui
