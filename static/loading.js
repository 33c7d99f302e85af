// Files are sent as soon as they are chosen or dropped, with a progress bar.
const uploadForm = document.getElementById("upload");

function sendFiles(files) {
  const { maxBytes, maxFiles, tooLarge } = uploadForm.dataset;
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > maxFiles || bytes > maxBytes) return showFailure(tooLarge);

  const body = new FormData();
  body.append("csrfmiddlewaretoken", uploadForm.csrfmiddlewaretoken.value);
  for (const file of files) body.append("files", file);
  const bar = uploadForm.querySelector("progress");
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.upload.onload = () => bar.removeAttribute("value"); // the server is still reading
  request.onloadend = () => {
    bar.hidden = true;
    uploadForm.reset();
    if (request.status === 200) return location.assign(request.responseURL);
    const problem = request.response?.getElementById("problem")?.textContent;
    showFailure(problem ?? "The files could not be sent. Check the connection and try again.");
  };
  request.open("POST", uploadForm.action);
  request.responseType = "document";
  bar.hidden = false;
  request.send(body);
}

if (uploadForm) {
  uploadForm.addEventListener("change", ({ target }) => sendFiles([...target.files]));
  // The whole page takes the drop: a near miss would otherwise open the file in its place.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    uploadForm.classList.add("over");
  });
  document.addEventListener("dragleave", () => uploadForm.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    uploadForm.classList.remove("over");
    const { items, files } = event.dataTransfer;
    if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      showFailure("Zip the folder, then drop the zip file.");
    } else if (files.length) {
      sendFiles([...files]);
    }
  });
}
