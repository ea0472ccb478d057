"use strict";

function save(name, type, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

for (const button of document.querySelectorAll("[data-save]")) {
  const figure = button.closest("figure");
  button.addEventListener("click", () => {
    if (button.dataset.save === "csv") {
      save(`${figure.dataset.name}.csv`, "text/csv", figure.dataset.csv);
    } else {
      save(`${figure.dataset.name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(figure.querySelector("svg")));
    }
  });
}
