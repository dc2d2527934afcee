// Shows the steps for the chosen test set.
const boardChoice = document.querySelector("form");
keepInAddress(boardChoice, () => {
  for (const steps of document.querySelectorAll("[data-board]")) {
    steps.hidden = steps.dataset.board !== boardChoice.board.value;
  }
});
