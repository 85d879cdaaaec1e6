#pragma once

#include "ui/theme/theme.h"

#include <QAbstractTableModel>
#include <QIcon>
#include <QTableView>

#include <optional>

namespace busbar::ui {

/// A read-only table of plain text that can change under the user without losing their place.
class TextTable : public QTableView {
    Q_OBJECT

public:
    struct Column {
        QString title;
        int characters = 0; ///< 0 takes the width that the others leave.
    };

    struct Cell {
        QString text;
        std::optional<ui::State> state;
        QIcon icon;
    };

    TextTable(const QString& objectName, const QString& accessibleName, const std::vector<Column>& columns);

    void setPlaceholderText(const QString& text); ///< Shown while there are no rows.

signals:
    void selectionMoved();

protected:
    virtual Cell cellAt(int row, int column) const = 0;

    int selectedRow() const; ///< -1 if none.

    /// Each calls `change`, which must do just that to the rows behind cellAt().
    void insertRows(int first, int count, const std::function<void()>& change);
    void keepRows(int count, const std::function<void()>& change);

    void paintEvent(QPaintEvent* event) override;

private:
    class Model;

    Model* m_model;
    QString m_placeholder;
};

/// A TextTable with a value behind each row.
template <typename Row>
class RowTable : public TextTable {
public:
    using Cells = std::function<std::vector<Cell>(const Row&)>;

    RowTable(const QString& objectName, const QString& accessibleName, const std::vector<Column>& columns, Cells cells)
        : TextTable(objectName, accessibleName, columns), m_cells(std::move(cells))
    {
    }

    const std::vector<Row>& rows() const { return m_rows; }
    const Row* selected() const { return selectedRow() < 0 ? nullptr : &m_rows.at(selectedRow()); }

    /// The selection stays with the row whose `key` is the same.
    template <typename Key>
    void setRows(const std::vector<Row>& rows, Key key)
    {
        const std::optional<Row> chosen = selected() ? std::optional(*selected()) : std::nullopt;
        {
            const QSignalBlocker blocker(this);
            const int count = static_cast<int>(rows.size());
            const int had = static_cast<int>(m_rows.size());
            keepRows(count, [&] { m_rows.resize(rows.size()); });
            insertRows(had, count - had, [&] { m_rows.resize(rows.size()); });
            m_rows = rows;
            const auto same = chosen ? std::ranges::find(m_rows, std::invoke(key, *chosen), key) : m_rows.end();
            if (same == m_rows.end()) {
                clearSelection();
            } else if (const int row = static_cast<int>(same - m_rows.begin()); row != selectedRow()) {
                selectRow(row);
            }
        }
        viewport()->update();
        emit selectionMoved();
    }

    /// Puts rows, given oldest first, on top, and drops the oldest beyond `most`.
    void addNewest(const std::vector<Row>& rows, int most)
    {
        insertRows(0, static_cast<int>(rows.size()),
                   [&] { m_rows.insert(m_rows.begin(), rows.rbegin(), rows.rend()); });
        keepRows(most, [&] { m_rows.resize(most); });
    }

    void clear()
    {
        keepRows(0, [&] { m_rows.clear(); });
    }

protected:
    Cell cellAt(int row, int column) const override { return m_cells(m_rows.at(row)).at(column); }

private:
    Cells m_cells;
    std::vector<Row> m_rows;
};

} // namespace busbar::ui
