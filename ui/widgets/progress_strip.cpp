#include "ui/widgets/progress_strip.h"

#include "ui/widgets/helpers.h"

#include <QProgressBar>
#include <QPushButton>

namespace busbar::ui {

ProgressStrip::ProgressStrip(QWidget* parent)
    : QWidget(parent), m_text(plainLabel()), m_bar(named(new QProgressBar, "progressBar", tr("Progress"))),
      m_cancel(new QPushButton(tr("Cancel")))
{
    setObjectName("progress");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_text->setMinimumWidth(1);
    m_bar->setTextVisible(false);
    m_bar->setFixedSize(240, 8);
    m_cancel->setObjectName("cancelWork");
    m_cancel->setAutoDefault(false);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 5, 6, 5);
    layout->setSpacing(12);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_bar);
    layout->addWidget(m_cancel);

    connect(m_cancel, &QPushButton::clicked, this, &ProgressStrip::cancel);
    hide();
}

void ProgressStrip::start(const QString& doing)
{
    m_doing = doing;
    m_cancelled = false;
    m_cancel->setEnabled(true);
    setProgress(0, 0);
    show();
}

void ProgressStrip::setProgress(qint64 done, qint64 total)
{
    constexpr int steps = 1000;
    m_bar->setMaximum(total > 0 ? steps : 0);
    m_bar->setValue(total > 0 ? static_cast<int>(std::min(done, total) * steps / total) : 0);
    QString text = m_doing + "…";
    if (total > 0) {
        text += ' ' + tr("%1 of %2").arg(formatCount(done), formatCount(total));
    } else if (done > 0) {
        text += ' ' + formatCount(done);
    }
    m_text->setText(text);
}

void ProgressStrip::cancel()
{
    m_cancelled = true;
    m_cancel->setEnabled(false);
    emit cancelRequested();
}

void ProgressStrip::finish()
{
    hide();
}

} // namespace busbar::ui
