#pragma once

#include "client/namespace.h"
#include "model/http_record.h"
#include "ui/activity/live_view.h"
#include "ui/activity/row_table.h"

class QCheckBox;
class QPlainTextEdit;
class QToolButton;

namespace busbar::ui {

class Poller;

/// The HTTP requests that programs made, newest first, and the chosen one as a curl command.
class RequestsView : public LiveView {
    Q_OBJECT

public:
    explicit RequestsView(client::Namespace& broker, QWidget* parent = nullptr);

private:
    void ask();
    void showSelected();

    client::Diagnostics& m_diagnostics;
    RowTable<HttpRecord>* m_table;
    QPlainTextEdit* m_details;
    QCheckBox* m_frozen;
    QToolButton* m_copy;
    Poller* m_poller;
    qint64 m_newest = 0;
};

} // namespace busbar::ui
