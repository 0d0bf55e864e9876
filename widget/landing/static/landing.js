for (const button of document.querySelectorAll(".questions button")) {
  button.addEventListener("click", () => (window.Citewell ??= []).push(["ask", button.textContent]));
}
